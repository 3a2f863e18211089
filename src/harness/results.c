#include "harness/results.h"

#include "base/map.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { MOST_DIAGNOSTICS = 20 };

static Str skip_any(Str text, const char *characters) {
    while (text.len && text.data[0] && strchr(characters, text.data[0]))
        text = str_skip(text, 1);
    return text;
}

static Str before(Str text, const char *mark) {
    return str_trim(str_slice(text, 0, MIN(str_find(text, str_from(mark)), text.len)));
}

static bool has(Str text, const char *part) {
    return str_contains(text, str_from(part));
}

static bool begins_with_word(Str line, const char *word) {
    size_t len = strlen(word);
    return str_starts(line, word) && (line.len == len || line.data[len] == ' ' || line.data[len] == ':');
}

static bool read_tap(Str line, Reported *out) {
    bool is_failure = begins_with_word(line, "not ok");
    if (!is_failure && !begins_with_word(line, "ok"))
        return false;
    Str rest = before(skip_any(str_skip(line, strlen(is_failure ? "not ok" : "ok")), " "), "#");
    Str description = skip_any(skip_any(rest, "0123456789"), " -");
    *out = (Reported){description.len ? description : rest, is_failure ? TEST_FAILED : TEST_PASSED};
    if (has(line, "# SKIP") || has(line, "# skip") || has(line, "# TODO") || has(line, "# todo"))
        out->status = TEST_SKIPPED;
    return true;
}

/* "3/9 Test #3: name .....***Failed  0.01 sec" */
static bool read_ctest(Str line, Reported *out) {
    Str rest = skip_any(line, "0123456789/ ");
    if (rest.len == line.len || !str_starts(rest, "Test ") || !has(rest, "#") || !str_ends(rest, " sec"))
        return false;
    str_cut(&rest, ':');
    *out = (Reported){before(rest, " .."), has(rest, "***") ? TEST_FAILED : TEST_PASSED};
    if (has(rest, "***Skipped") || has(rest, "(Disabled)"))
        out->status = TEST_SKIPPED;
    return true;
}

/* "file.c:12:name:FAIL: Expected 1 Was 2" */
static bool read_unity(Str line, Reported *out) {
    str_cut(&line, ':');
    Str number = str_cut(&line, ':');
    Str name = str_cut(&line, ':');
    Str word = str_cut(&line, ':');
    *out = (Reported){name, str_is(word, "PASS") ? TEST_PASSED : TEST_FAILED};
    return number.len && skip_any(number, "0123456789").len == 0 && (str_is(word, "PASS") || str_is(word, "FAIL"));
}

static bool read_marked(Str line, Reported *out) {
    static const struct {
        const char *mark;
        TestStatus status;
    } marks[] = {
        {"PASS", TEST_PASSED},         {"PASSED", TEST_PASSED},       {"[PASS]", TEST_PASSED},
        {"FAIL", TEST_FAILED},         {"FAILED", TEST_FAILED},       {"[FAIL]", TEST_FAILED},
        {"[       OK ]", TEST_PASSED}, {"[  FAILED  ]", TEST_FAILED}, {"SKIP", TEST_SKIPPED},
    };
    for (size_t i = 0; i < COUNT(marks); i++) {
        if (!begins_with_word(line, marks[i].mark))
            continue;
        /* What follows the name says why, and is there only for a failure. */
        Str name = skip_any(str_skip(line, strlen(marks[i].mark)), ": ");
        *out = (Reported){before(before(before(name, ": "), " ("), " - "), marks[i].status};
        return out->name.len && !isdigit((unsigned char)name.data[0]) && name.data[0] != '('; /* not a total */
    }
    return false;
}

bool results_read_line(Str line, Reported *out) {
    line = str_trim(line);
    return read_tap(line, out) || read_ctest(line, out) || read_marked(line, out) || read_unity(line, out);
}

Reports results_read_output(Arena *arena, Str output) {
    Reports reports = {0};
    bool is_in_summary = false; /* cmocka and GoogleTest list the failures again at the end */
    while (output.len) {
        Str line = str_cut(&output, '\n');
        is_in_summary = str_starts(line, "[  PASSED  ]") || (is_in_summary && str_starts(line, "[  "));
        Reported reported;
        if (!is_in_summary && results_read_line(line, &reported))
            LIST_PUSH(arena, &reports, reported);
    }
    return reports;
}

typedef struct Namesake {
    TestStatus status;
    struct Namesake *next;
} Namesake;

TestStatus *results_statuses(Arena *arena, const Reports *reports, const Reports *wanted) {
    Arena scratch = {0};
    Map unclaimed = {0};
    Namesake *namesakes = ARENA_NEW(&scratch, Namesake, reports->count);
    for (size_t i = reports->count; i-- > 0;) {
        void **first = map_slot(&scratch, &unclaimed, reports->items[i].name);
        namesakes[i] = (Namesake){reports->items[i].status, *first};
        *first = &namesakes[i];
    }
    TestStatus *statuses = ARENA_NEW(arena, TestStatus, wanted->count);
    for (size_t i = 0; i < wanted->count; i++) {
        void **first = map_slot(&scratch, &unclaimed, wanted->items[i].name);
        const Namesake *found = *first;
        statuses[i] = found ? found->status : TEST_CRASHED;
        *first = found ? found->next : NULL;
    }
    arena_release(&scratch);
    return statuses;
}

/* 0 unless it is all digits, and not too many. */
static long number_in(Str digits) {
    enum { MOST_DIGITS = 9 };
    long number = 0;
    for (size_t i = 0; i < digits.len && digits.len <= MOST_DIGITS && !skip_any(digits, "0123456789").len; i++)
        number = number * 10 + (digits.data[i] - '0');
    return number;
}

/* Takes ":NUMBER" off the end; 0 if there is none. */
static long take_last_number(Str *text) {
    size_t start = text->len;
    while (start > 0 && isdigit((unsigned char)text->data[start - 1]))
        start--;
    if (start == 0 || start == text->len || text->data[start - 1] != ':')
        return 0;
    long number = number_in(str_skip(*text, start));
    text->len = start - 1;
    return number;
}

/* The C library writes "program: file.c:12: function: Assertion `x' failed." */
static long failed_assertion_line(Str output) {
    size_t at = str_find(output, str_from(": Assertion `"));
    Str head = str_slice(output, 0, at == SIZE_MAX ? 0 : at);
    while (head.len && head.data[head.len - 1] != ':')
        head.len--;
    head = str_slice(head, 0, head.len ? head.len - 1 : 0);
    return take_last_number(&head);
}

double results_progress(const Reports *reports, Str output) {
    static const double HALFWAY = 50;
    double steps = (double)failed_assertion_line(output);
    for (size_t i = 0; i < reports->count; i++)
        steps += reports->items[i].status == TEST_PASSED;
    return steps / (steps + HALFWAY);
}

/* "[ERROR] /path/File.java:[3,14] ';' expected" */
static bool read_maven_error(Str line, CompilerError *out) {
    static const char mark[] = "[ERROR] ";
    size_t at = str_find(line, str_from(":["));
    if (!str_starts(line, mark) || at == SIZE_MAX)
        return false;
    *out = (CompilerError){.file = str_slice(line, strlen(mark), at), .message = str_skip(line, at + strlen(":["))};
    out->line = number_in(str_cut(&out->message, ','));
    out->column = number_in(str_cut(&out->message, ']'));
    out->message = str_trim(out->message);
    return out->line > 0;
}

/* javac gives no column, but shows the line, and a caret under it. */
static long caret_column(Str rest) {
    str_cut(&rest, '\n');
    Str marks = str_cut(&rest, '\n');
    return str_is(str_trim(marks), "^") ? (long)str_find(marks, str_from("^")) + 1 : 0;
}

bool results_next_error(Str *output, CompilerError *out) {
    while (output->len) {
        Str line = str_trim(str_cut(output, '\n'));
        if (read_maven_error(line, out))
            return true;
        size_t at = MIN(str_find(line, str_from(": error: ")), str_find(line, str_from(": fatal error: ")));
        if (at == SIZE_MAX)
            continue;
        *out = (CompilerError){.file = str_slice(line, 0, at), .message = str_skip(line, at + 1)};
        str_cut(&out->message, ':');
        out->message = str_trim(out->message);
        long last = take_last_number(&out->file);
        long first = take_last_number(&out->file);
        out->line = first ? first : last;
        out->column = first ? last : caret_column(*output);
        if (out->line)
            return true;
    }
    return false;
}

Diagnostics results_diagnostics(Arena *arena, const Lane *lane, const Strings *sources, Str output) {
    Diagnostics found = {0};
    for (CompilerError error; found.count < MOST_DIAGNOSTICS && results_next_error(&output, &error);) {
        const char *file = lane_source_named(arena, lane, sources, error.file);
        if (file)
            LIST_PUSH(arena, &found, (Diagnostic){file, text_valid(arena, error.message), error.line, error.column});
    }
    return found;
}
