#include "harness/commands.h"

#include "base/text.h"

#include <signal.h>
#include <string.h>

const char *const *shell_command(Arena *arena, const char *script) {
    const char **words = ARENA_NEW(arena, const char *, 4);
    words[0] = "/bin/sh";
    words[1] = "-c";
    words[2] = script;
    return words;
}

const char *command_text(Arena *arena, const char *const *argv) {
    Buf text = {.arena = arena};
    for (; *argv; argv++)
        buf_format(&text, "%s%s", text.len ? " " : "", text_shell_word(arena, *argv));
    return buf_str(&text).data;
}

TestStatus ending_status(const Ending *ending) {
    switch (ending->kind) {
    case ENDED_BY_EXIT:
        return ending->code ? TEST_FAILED : TEST_PASSED;
    case ENDED_BY_SIGNAL:
        return ending->code == SIGXFSZ ? TEST_FLOODED : TEST_CRASHED;
    case ENDED_BY_TIME:
        return TEST_HUNG;
    case ENDED_BY_MEMORY:
        return TEST_GREEDY;
    case ENDED_BY_PROCESSES:
        return TEST_FORKED;
    case ENDED_BY_OUTPUT:
        return TEST_FLOODED;
    default:
        return TEST_CRASHED;
    }
}

const char *ending_phrase(Arena *arena, const Ending *ending) {
    if (ending->kind == ENDED_BY_EXIT)
        return ending->code ? str_format(arena, "exits with %d", ending->code) : NULL;
    if (ending->kind == ENDED_UNSTARTED)
        return str_format(arena, "%s: %s", ending->stage, strerror(ending->code));
    if (ending_status(ending) == TEST_CRASHED)
        return str_format(arena, "is killed by signal %d (%s)", ending->code, strsignal(ending->code));
    return test_status_phrase(ending_status(ending));
}
