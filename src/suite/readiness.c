#include "suite/readiness.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/proc.h"

enum { ANSWER_MS = 20000 };

static const char *version_of(Arena *arena, const Toolchain *tools) {
    ProcResult result;
    Error ignored;
    if (!path_find_program(arena, tools->version_command[0]) ||
        !proc_run(arena, tools->version_command, ANSWER_MS, &result, &ignored) || result.end != PROC_EXITED ||
        result.code != 0)
        return NULL;
    const char *start = strpbrk(str_copy(arena, result.output).data, "0123456789");
    return start ? str_copy(arena, (Str){start, strspn(start, "0123456789.")}).data : NULL;
}

static bool is_at_least(const char *version, const char *least) {
    while (*least) {
        char *own_end = NULL;
        char *least_end = NULL;
        long own = strtol(version, &own_end, 10);
        long wanted = strtol(least, &least_end, 10);
        if (own != wanted)
            return own > wanted;
        version = own_end + (*own_end == '.');
        least = least_end + (*least_end == '.');
    }
    return true;
}

Readiness readiness_of(Arena *arena, const Language *language) {
    const Toolchain *tools = &language->tools;
    const char *program = tools->version_command[0];
    const char *version = version_of(arena, tools);
    if (version && is_at_least(version, tools->least_version))
        return (Readiness){true, version, str_format(arena, "%s %s", program, version)};
    const char *found = version ? str_format(arena, "%s %s is too old", program, version)
                                : str_format(arena, "there is no working %s", program);
    const char *least =
        is_at_least("0", tools->least_version) ? "" : str_format(arena, ", %s or later", tools->least_version);
    return (Readiness){
        false, version,
        str_format(arena, "%s; install %s%s (on Debian: apt install %s)", found, tools->name, least, tools->package)};
}
