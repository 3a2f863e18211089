#include "suite/account.h"

#include "base/clock.h"
#include "base/text.h"
#include "suite/confirm.h"

#include <string.h>

enum { MOST_RUN_MS = 20000, SHARE_OF_TIME_LEFT = 4, MOST_LINES = 6, MOST_LINE_BYTES = 200 };

static bool is_telling(const char *line) {
    static const char *const words[] = {"error", "assert", "expected", "exception", "fail", "wrong", "got"};
    if (str_starts(str_from(line), "at ") || strstr(line, "====="))
        return false;
    for (size_t i = 0; i < COUNT(words); i++)
        if (strcasestr(line, words[i]))
            return true;
    return false;
}

static void add_telling_lines(Buf *text, Str output) {
    Strings told = {0};
    while (output.len && told.count < MOST_LINES) {
        Str whole = str_trim(str_cut(&output, '\n'));
        const char *line = text_printable(text->arena, str_slice(whole, 0, MIN(whole.len, MOST_LINE_BYTES)));
        line = whole.len > MOST_LINE_BYTES ? str_format(text->arena, "%s...", line) : line;
        if (!is_telling(line) || strings_contain(&told, line))
            continue;
        buf_format(text, "%s\n  %s", told.count ? "" : " The output says:", line);
        LIST_PUSH(text->arena, &told, line);
    }
}

const char *account_of(Suite *suite, Arena *arena, const Trial *trial) {
    const TestScore *score = &trial->verdict.tests;
    Buf text = {.arena = arena};
    if (score->failed_test && !suite->survey.is_broken) {
        const Test *test = &suite->survey.tests.items[score->failed_test - 1];
        buf_format(&text, "With it, the test %s%s %s.", test->name,
                   test_fails(test->result.status) ? "" : ", which passed before,",
                   score->is_stuck ? "does not end" : "fails");
    } else {
        buf_format(&text, "With it, %s.", trial->refusal ? trial->refusal : trial->verdict.detail);
    }
    int64_t limit_ms = MIN(clock_left_ms(suite->settings.plan.deadline) / SHARE_OF_TIME_LEFT, MOST_RUN_MS);
    if (!score->is_stuck && limit_ms > 0)
        add_telling_lines(&text, suite_glimpse(suite, arena, &trial->candidate.patch, limit_ms));
    return buf_str(&text).data;
}
