/* A patch may pass only through undefined behaviour. A build with the compiler's sanitizers shows most of that. */
#include "c/shared.h"
#include "lang/c/c.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

Strings c_preloading(Arena *arena, const TestPlan *plan, const char *flags) {
    const char *others = getenv("LD_PRELOAD");
    Strings variables = {0};
    LIST_PUSH(arena, &variables, str_format(arena, "LD_PRELOAD=%s %s/c/darn.so", others ? others : "", plan->runtimes));
    LIST_PUSH(arena, &variables, str_format(arena, DARN_FLAGS_VARIABLE "=%s", flags));
    LIST_PUSH(arena, &variables, "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0:symbolize=0");
    return variables;
}

Strings c_strict_environment(Arena *arena, const TestPlan *plan) {
    return c_preloading(arena, plan, "-fsanitize=address,undefined -fno-sanitize-recover=all -O0 -w");
}

/* Up to its first number, which is an address or a value. */
static const char *gist(Arena *arena, Str text) {
    size_t end = 0;
    while (end < text.len && !isdigit((unsigned char)text.data[end]) && text.data[end] != ':')
        end++;
    return str_copy(arena, str_trim(str_slice(text, 0, end))).data;
}

const char *c_next_complaint(Arena *arena, Str *output) {
    static const char undefined[] = ": runtime error: ";
    static const char address[] = "ERROR: AddressSanitizer: ";
    while (output->len) {
        Str line = str_cut(output, '\n');
        size_t at = str_find(line, str_from(undefined));
        if (at != SIZE_MAX)
            return gist(arena, str_skip(line, at + strlen(undefined)));
        at = str_find(line, str_from(address));
        Str kind = str_skip(line, at + strlen(address));
        if (at != SIZE_MAX)
            return gist(arena, str_cut(&kind, ' '));
    }
    return NULL;
}
