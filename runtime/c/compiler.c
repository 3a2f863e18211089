/* Adds darn's flags to a compiler's own, whatever build system started it. */
#include "shared.h"

#include <fnmatch.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static bool is_compiler(const char *program) {
    static const char *const globs[] = {"cc",    "gcc",          "gcc-[0-9]*", "*-gcc", "*-gcc-[0-9]*", "*-cc",
                                        "clang", "clang-[0-9]*", "c++",        "g++",   "clang++"};
    const char *slash = strrchr(program, '/');
    for (size_t i = 0; i < sizeof globs / sizeof *globs; i++)
        if (fnmatch(globs[i], slash ? slash + 1 : program, 0) == 0)
            return true;
    return false;
}

/* The GNU C library hands a constructor the program's arguments. */
__attribute__((constructor)) static void add_flags(int count, char **arguments) {
    const char *given = getenv(DARN_FLAGS_VARIABLE);
    if (!given || count < 2 || !is_compiler(arguments[0]))
        return;
    char *flags = strdup(given);
    char **words = calloc((size_t)count + strlen(given) + 1, sizeof *words);
    if (flags && words) {
        memcpy(words, arguments, (size_t)count * sizeof *words);
        for (char *rest = flags; rest;)
            words[count++] = strsep(&rest, " ");
        unsetenv(DARN_FLAGS_VARIABLE);
        execv((const char *)getauxval(AT_EXECFN), words);
    }
    free(words);
    free(flags);
}
