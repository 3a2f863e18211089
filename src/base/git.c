#include "base/git.h"

#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"

#include <unistd.h>

enum { PATIENCE_MS = 10 * 60 * 1000 };

/* A hook of git's that starts darn would otherwise steer each command to its own repository. */
static const char *const *environment(Arena *arena) {
    static const char *const steering[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"};
    Strings kept = {0};
    for (char **variable = environ; *variable; variable++) {
        Str rest = str_from(*variable);
        if (name_index(steering, COUNT(steering), str_copy(arena, str_cut(&rest, '=')).data) < 0)
            LIST_PUSH(arena, &kept, *variable);
    }
    LIST_PUSH(arena, &kept, NULL);
    return kept.items;
}

bool git_run(Arena *arena, const char *folder, const char *const *words, Str *output, Error *err) {
    static const char *const first[] = {"git", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"};
    if (!path_find_program(arena, "git"))
        return error_set(err, "git is not installed");
    Strings argv = {0};
    for (size_t i = 0; i < COUNT(first); i++)
        LIST_PUSH(arena, &argv, first[i]);
    for (; *words; words++)
        LIST_PUSH(arena, &argv, *words);
    LIST_PUSH(arena, &argv, NULL);
    ProcCommand command = {.argv = argv.items,
                           .env = environment(arena),
                           .folder = folder,
                           .timeout_ms = PATIENCE_MS,
                           .most_output_bytes = SIZE_MAX,
                           .keeps_errors = true};
    ProcResult result;
    if (!proc_execute(arena, &command, &result, err))
        return false;
    *output = result.output;
    if (result.end == PROC_EXITED && result.code == 0)
        return true;
    Str complaint = str_cut(&result.errors, '\n');
    return error_set(err, "git says: %s", complaint.len ? text_printable(arena, complaint) : "nothing, and fails");
}
