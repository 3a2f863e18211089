#include "base/git.h"

#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"

#include <unistd.h>

enum { PATIENCE_MS = 10 * 60 * 1000 };

/* A hook of git's that starts darn would otherwise steer each command to its own repository. */
static const char *const *environment(Arena *arena, const Strings *more) {
    static const char *const steering[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"};
    Strings kept = {0};
    strings_add_all(arena, &kept, more);
    for (char **variable = environ; *variable; variable++) {
        Str rest = str_from(*variable);
        if (name_index(steering, COUNT(steering), str_copy(arena, str_cut(&rest, '=')).data) < 0)
            LIST_PUSH(arena, &kept, *variable);
    }
    LIST_PUSH(arena, &kept, NULL);
    return kept.items;
}

static bool execute(Arena *arena, const char *setting, const GitQuery *query, const Strings *variables, Str *output,
                    Error *err) {
    const char *first[] = {"git", "-c", "core.fsmonitor=false", "-c", setting};
    if (!path_find_program(arena, "git"))
        return error_set(err, "git is not installed");
    Strings argv = {0};
    strings_add_all(arena, &argv, &(Strings){first, COUNT(first), 0});
    for (const char *const *word = query->words; *word; word++)
        LIST_PUSH(arena, &argv, *word);
    LIST_PUSH(arena, &argv, NULL);
    ProcCommand command = {.argv = argv.items,
                           .env = environment(arena, variables),
                           .folder = query->folder,
                           .input = query->input,
                           .timeout_ms = PATIENCE_MS,
                           .most_output_bytes = query->most_bytes,
                           .keeps_errors = true};
    ProcResult result;
    if (!proc_execute(arena, &command, &result, err))
        return false;
    *output = result.output;
    if (query->most_bytes && output->len >= query->most_bytes)
        return error_set(err, "git's answer is longer than %zu MB", query->most_bytes >> 20);
    if (result.end == PROC_EXITED && result.code == 0)
        return true;
    Str complaint = str_cut(&result.errors, '\n');
    return error_set(err, "git says: %s", complaint.len ? text_printable(arena, complaint) : "nothing, and fails");
}

bool git_run(Arena *arena, const char *folder, const char *const *words, Str *output, Error *err) {
    GitQuery query = {.folder = folder, .words = words, .most_bytes = SIZE_MAX};
    return execute(arena, "core.hooksPath=/dev/null", &query, &(Strings){0}, output, err);
}

bool git_read(Arena *arena, const GitQuery *query, Str *output, Error *err) {
    Strings variables = {0};
    LIST_PUSH(arena, &variables, "GIT_ALLOW_PROTOCOL=");
    if (query->folder[0] == '/')
        LIST_PUSH(arena, &variables,
                  str_format(arena, "GIT_CEILING_DIRECTORIES=%s", path_folder(arena, query->folder)));
    return execute(arena, "core.useReplaceRefs=false", query, &variables, output, err);
}
