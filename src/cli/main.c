/* Finds the command, and runs it. */
#include "base/near.h"
#include "base/path.h"
#include "cli/help.h"
#include "cli/parse.h"
#include "report/page.h"

#include <errno.h>
#include <string.h>

static const Command *find_command(Arena *arena, const char *name, Error *err) {
    Strings known = {0};
    LIST_PUSH(arena, &known, "--help");
    LIST_PUSH(arena, &known, "--version");
    for (const Command *const *command = all_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        if ((*command)->summary)
            LIST_PUSH(arena, &known, (*command)->name);
    }
    error_record(err, 0, "unknown %s '%s'", name[0] == '-' ? "flag" : "command", name);
    const char *near = near_name(name, &known);
    if (near)
        error_advise(err, "did you mean '%s'?", near);
    else
        error_advise(err, "'darn --help' lists the commands");
    return NULL;
}

static bool find_root(Arena *arena, Options *options, Error *err) {
    options->here = path_resolve(arena, ".");
    if (!options->here)
        return error_errno(err, errno, "cannot find the current folder");
    options->settings.project.root = project_find_root(arena, options->here);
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
    if (!parse_options(arena, command, words, &options, &err) || !find_root(arena, &options, &err)) {
        page_print_error(&err, NULL);
        return command->failure;
    }
    if (options.help) {
        help_print_command(arena, command);
        return STATUS_FOUND;
    }
    return command->run(arena, &options);
}

static Status dispatch(Arena *arena, const char *const *words) {
    if (!words[0]) {
        help_print_overview(arena, stderr);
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
    help_print_overview(arena, stdout);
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
