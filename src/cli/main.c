/* The table of commands, the help, and dispatch. */
#include "base/near.h"
#include "base/path.h"
#include "cli/parse.h"
#include "report/page.h"

#include <errno.h>
#include <string.h>

static const Command *const commands[] = {
    &cmd_run, &cmd_resume, &cmd_suspend, &cmd_fix,    &cmd_locate, &cmd_batch,  &cmd_hook,   &cmd_train,  &cmd_trace,
    &cmd_mcp, &cmd_log,    &cmd_show,    &cmd_report, &cmd_apply,  &cmd_revert, &cmd_forget, &cmd_doctor, &cmd_engine};

static void print_overview(FILE *stream) {
    fputs("darn keeps a crashing program alive: it pauses it, finds and checks a patch, and goes on.\n"
          "It also repairs code whose tests fail, and debugs Python by function call.\n\n"
          "usage: darn COMMAND [FLAGS]\n\n",
          stream);
    for (size_t i = 0; i < COUNT(commands); i++)
        if (commands[i]->summary)
            fprintf(stream, "  %-7s %-14s %s\n", commands[i]->name, commands[i]->usage, commands[i]->summary);
    fputs("\n'darn COMMAND --help' lists a command's flags, and 'darn --version' gives the version.\n", stream);
}

static void print_help(Arena *arena, const Command *command) {
    printf("usage: darn %s [FLAGS]%s%s\n\n%s\n\n", command->name, command->usage[0] ? " " : "", command->usage,
           command->summary ? command->summary : "serves one crash; a runtime starts it");
    if (command->print_more_help)
        command->print_more_help();
    for (size_t i = 0; i < flag_count; i++) {
        const Flag *flag = &flag_table[i];
        const char *spelling =
            flag->placeholder ? str_format(arena, "%s=%s", flag->name, flag->placeholder) : flag->name;
        if (flag->group & command->flags)
            printf("  --%-20s %s\n", spelling, flag->help);
    }
    puts("\nEach flag can be set as a variable too: DARN_STORE for --store, and so on.");
}

static const Command *find_command(Arena *arena, const char *name, Error *err) {
    Strings known = {0};
    LIST_PUSH(arena, &known, "--help");
    LIST_PUSH(arena, &known, "--version");
    for (size_t i = 0; i < COUNT(commands); i++) {
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
        if (commands[i]->summary)
            LIST_PUSH(arena, &known, commands[i]->name);
    }
    error_record(err, 0, "unknown %s '%s'", name[0] == '-' ? "flag" : "command", name);
    const char *near = near_name(name, &known);
    if (near)
        error_advise(err, "did you mean '%s'?", near);
    else
        error_advise(err, "'darn --help' lists the commands");
    return NULL;
}

static bool find_root(Arena *arena, Project *project, Error *err) {
    const char *here = path_resolve(arena, ".");
    if (!here)
        return error_errno(err, errno, "cannot find the current folder");
    project->root = project_find_root(arena, here);
    return true;
}

static Status run_command(Arena *arena, const char *name, const char *const *words) {
    Error err;
    const Command *command = find_command(arena, name, &err);
    if (!command) {
        page_print_error(&err, NULL);
        return STATUS_ERROR;
    }
    Options options;
    if (!parse_options(arena, command, words, &options, &err) || !find_root(arena, &options.settings.project, &err)) {
        page_print_error(&err, NULL);
        return command->failure;
    }
    if (options.help) {
        print_help(arena, command);
        return STATUS_FOUND;
    }
    return command->run(arena, &options);
}

static Status dispatch(Arena *arena, const char *const *words) {
    if (!words[0]) {
        print_overview(stderr);
        return STATUS_ERROR;
    }
    if (strcmp(words[0], "--version") == 0) {
        puts("darn " DARN_VERSION);
        return STATUS_FOUND;
    }
    if (strcmp(words[0], "--help") != 0 && strcmp(words[0], "-h") != 0 && strcmp(words[0], "help") != 0)
        return run_command(arena, words[0], words + 1);
    if (words[1])
        return run_command(arena, words[1], (const char *const[]){"--help", NULL});
    print_overview(stdout);
    return STATUS_FOUND;
}

int main(int argc, char **argv) {
    Arena arena = {0};
    Status status = dispatch(&arena, (const char *const *)argv + (argc > 0));
    arena_release(&arena);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("darn: cannot write the output");
        return STATUS_ERROR;
    }
    return (int)status;
}
