#include "cli/help.h"

const char help_introduction[] =
    "darn keeps a crashing program alive: it pauses it, finds and checks a patch, and goes on.\n"
    "It also repairs code whose tests fail, and debugs Python by function call.\n";

Commands help_commands(Arena *arena) {
    Commands shown = {0};
    for (const Command *const *command = all_commands; *command; command++)
        if ((*command)->summary)
            LIST_PUSH(arena, &shown, *command);
    return shown;
}

Flags help_flags(Arena *arena, const Command *command) {
    Flags flags = {0};
    for (size_t i = 0; i < flag_count; i++)
        if (flag_table[i].group & command->flags)
            LIST_PUSH(arena, &flags, &flag_table[i]);
    return flags;
}

Actions help_actions(Arena *arena, const Command *command) {
    return command->actions ? command->actions(arena) : (Actions){0};
}

const char *help_spelling(Arena *arena, const Flag *flag) {
    return str_format(arena, "--%s%s%s", flag->name, flag->placeholder ? "=" : "",
                      flag->placeholder ? flag->placeholder : "");
}

void help_print_overview(Arena *arena, FILE *stream) {
    fprintf(stream, "%s\nusage: darn COMMAND [FLAGS]\n\n", help_introduction);
    Commands commands = help_commands(arena);
    for (size_t i = 0; i < commands.count; i++) {
        const Command *command = commands.items[i];
        fprintf(stream, "  %-10s %-14s %s\n", command->name, command->usage, command->summary);
    }
    fputs("\n'darn COMMAND --help' lists a command's flags, and 'darn --version' gives the version.\n", stream);
}

void help_print_actions(const Actions *actions) {
    for (const Action *action = actions->items; action < actions->items + actions->count; action++)
        printf("  %s%s%s\n      %s\n", action->name, action->usage[0] ? " " : "", action->usage, action->summary);
}

void help_print_command(Arena *arena, const Command *command) {
    printf("usage: darn %s [FLAGS]%s%s\n\n%s\n\n", command->name, command->usage[0] ? " " : "", command->usage,
           command->summary ? command->summary : "serves one crash; a runtime starts it");
    Actions actions = help_actions(arena, command);
    help_print_actions(&actions);
    if (actions.count)
        putchar('\n');
    Flags flags = help_flags(arena, command);
    for (size_t i = 0; i < flags.count; i++)
        printf("  %-23s %s\n", help_spelling(arena, flags.items[i]), flags.items[i]->help);
    if (flags.count)
        puts("\nEach flag can be set as a variable too: DARN_STORE for --store, and so on.");
}
