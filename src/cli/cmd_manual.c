/* darn manual: darn(1), in roff. */
#include "cli/help.h"

static const NamedText statuses[] = {
    {"0", "found, or done"},
    {"1", "not found: no repair, no suspect, or no such record"},
    {"2", "an error"},
    {"125, 126, 127", "darn run refused to start the program, cannot execute it, or cannot find it; "
                      "otherwise darn run ends as the program does"},
};
static const NamedText variables[] = {
    {"DARN_*", "a flag, as DARN_ON_CRASH=hold for --on-crash=hold; the command line overrides it"},
    {"NO_COLOR", "unless it is empty, nothing is coloured, even on a terminal"},
    {"XDG_STATE_HOME", "where seals and suspended programs are kept, under darn/; ~/.local/state by default"},
};
static const NamedText files[] = {
    {".darn/", "the store, in the project's root: records, the index, and trained models"},
};

/* A line that began with a dot or a quote would be a request, and a bare hyphen is not a flag's minus. */
static void print_text(const char *text) {
    fputs("\\&", stdout);
    for (; *text; text++) {
        if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '\\')
            fputs("\\e", stdout);
        else if (*text == '\'')
            fputs("\\(aq", stdout);
        else if (*text != '\n' || text[1])
            putchar(*text);
    }
    putchar('\n');
}

static void print_item(const char *term, const char *meaning) {
    puts(".TP\n.B");
    print_text(term);
    print_text(meaning);
}

static void print_section(const char *title, const NamedText *items, size_t count) {
    printf(".SH %s\n", title);
    for (size_t i = 0; i < count; i++)
        print_item(items[i].name, items[i].text);
}

static const char *with_usage(Arena *arena, const char *start, const char *usage) {
    return str_format(arena, "%s%s%s", start, usage[0] ? " " : "", usage);
}

static void print_command(Arena *arena, const Command *command) {
    Flags flags = help_flags(arena, command);
    const char *start = str_format(arena, "darn %s%s", command->name, flags.count ? " [FLAGS]" : "");
    fputs(".SS ", stdout);
    print_text(with_usage(arena, start, command->usage));
    print_text(command->summary);
    Actions actions = help_actions(arena, command);
    for (const Action *action = actions.items; action < actions.items + actions.count; action++)
        print_item(with_usage(arena, action->name, action->usage), action->summary);
    for (size_t i = 0; i < flags.count; i++)
        print_item(help_spelling(arena, flags.items[i]), flags.items[i]->help);
}

static Status run(Arena *arena, Options *options) {
    (void)options;
    puts(".TH DARN 1 \"\" \"darn " DARN_VERSION "\"\n.ad l\n.nh\n"
         ".SH NAME\ndarn \\- repair a program as it runs, from its tests, or from a bug report\n"
         ".SH SYNOPSIS\n.B darn\nCOMMAND [FLAGS]\n.SH DESCRIPTION");
    print_text(help_introduction);
    puts(".SH COMMANDS");
    Commands commands = help_commands(arena);
    for (size_t i = 0; i < commands.count; i++)
        print_command(arena, commands.items[i]);
    print_section("EXIT STATUS", statuses, COUNT(statuses));
    print_section("ENVIRONMENT", variables, COUNT(variables));
    print_section("FILES", files, COUNT(files));
    puts(".SH SEE ALSO\nThe full manual is in share/doc/darn, under the prefix where darn is installed.");
    return STATUS_FOUND;
}

const Command cmd_manual = {
    .name = "manual",
    .usage = "",
    .summary = "print the manual page, for 'man -l -'",
    .operands = TAKES_NOTHING,
    .failure = STATUS_ERROR,
    .run = run,
};
