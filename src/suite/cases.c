#include "suite/cases.h"

#include "base/file.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/random.h"
#include "base/text.h"
#include "harness/lane.h"
#include "source/lines.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { MOST_FILES = 100000, MOST_ALIGNED_WORDS = 100, COMMAND_MS = 10000, CANNOT_RUN = 126, SHOWN_BYTES = 60 };

static bool choose_comparison(const char *compare, Cases *cases, Error *err) {
    if (!compare || strcmp(compare, "exact") == 0 || strcmp(compare, "blanks") == 0) {
        cases->comparison = compare && compare[0] == 'b' ? COMPARE_BLANKS : COMPARE_EXACT;
    } else if (str_starts(str_from(compare), "match:")) {
        int failure = regcomp(&cases->pattern, compare + strlen("match:"), REG_EXTENDED | REG_NEWLINE | REG_ICASE);
        char reason[128];
        regerror(failure, &cases->pattern, reason, sizeof reason);
        if (failure)
            return error_set(err, "--compare: the pattern is not an extended regular expression: %s", reason);
        cases->comparison = COMPARE_MATCHES;
    } else {
        cases->comparison = COMPARE_COMMAND;
        cases->command = compare;
    }
    return true;
}

bool cases_read(Arena *arena, const char *folder, const char *compare, Cases *out, Error *err) {
    FolderEntries entries;
    if (!choose_comparison(compare, out, err) ||
        !folder_list(arena, folder, folder_always_enter, MOST_FILES, &entries, err))
        return false;
    for (size_t i = 0; i < entries.count; i++) {
        Str name = str_from(entries.items[i].name);
        if (!str_ends(name, ".in") || path_base(name.data)[0] == '.')
            continue;
        Case own = {.name = name.data, .input_path = path_join(arena, folder, name.data)};
        own.expected_path = str_format(arena, "%s/%.*s.out", folder, (int)(name.len - strlen(".in")), name.data);
        if (!file_read(arena, own.input_path, &own.input, err) ||
            !file_read(arena, own.expected_path, &own.expected, err))
            return error_wrap(err, "the case '%s'", name.data);
        own.expected = text_without_bom(own.expected);
        LIST_PUSH(arena, out, own);
    }
    if (out->count)
        return true;
    error_record(err, 0, "there is no test to run: '%s' has no cases", folder);
    return error_hint(err, "a case is a file NAME.in, with the output that it should give in NAME.out");
}

void cases_close(Cases *cases) {
    if (cases->comparison == COMPARE_MATCHES)
        regfree(&cases->pattern);
    *cases = (Cases){0};
}

static Str without_blanks(Arena *arena, Str text) {
    Buf kept = {.arena = arena};
    StrList words = str_words(arena, text);
    for (size_t i = 0; i < words.count; i++) {
        buf_add(&kept, words.items[i]);
        buf_add_char(&kept, ' ');
    }
    return buf_str(&kept);
}

static Str matches_in(Arena *arena, const regex_t *pattern, Str text) {
    Buf kept = {.arena = arena};
    regmatch_t match = {0, (regoff_t)text.len};
    while ((size_t)match.rm_so < text.len && regexec(pattern, text.data, 1, &match, REG_STARTEND) == 0) {
        for (regoff_t i = match.rm_so; i < match.rm_eo; i++)
            buf_add_char(&kept, (char)tolower((unsigned char)text.data[i]));
        buf_add_text(&kept, match.rm_eo > match.rm_so ? "\n" : "");
        match = (regmatch_t){MAX(match.rm_eo, match.rm_so + 1), (regoff_t)text.len};
    }
    return buf_str(&kept);
}

Str cases_essence(Arena *arena, const Cases *cases, Str output) {
    Str text = str_replace_all(arena, output, str_from("\r\n"), str_from("\n"));
    if (cases->comparison == COMPARE_MATCHES)
        return matches_in(arena, &cases->pattern, text);
    return cases->comparison == COMPARE_BLANKS ? without_blanks(arena, text) : text;
}

static size_t common_words(const Str *a, size_t a_count, const Str *b, size_t b_count) {
    size_t lengths[MOST_ALIGNED_WORDS + 1] = {0};
    b_count = MIN(b_count, MOST_ALIGNED_WORDS);
    for (size_t i = 0; i < MIN(a_count, MOST_ALIGNED_WORDS); i++) {
        for (size_t j = 0, diagonal = 0; j < b_count; j++) {
            size_t above = lengths[j + 1];
            lengths[j + 1] = str_equal(a[i], b[j]) ? diagonal + 1 : MAX(above, lengths[j]);
            diagonal = above;
        }
    }
    return lengths[b_count];
}

/* The share of words that two texts have in common, in order; always less than 1. */
static double likeness(Arena *arena, Str expected, Str actual) {
    StrList a = str_words(arena, expected);
    StrList b = str_words(arena, str_slice(actual, 0, MIN(actual.len, 2 * expected.len + SHOWN_BYTES)));
    size_t same = 0;
    while (same < a.count && same < b.count && str_equal(a.items[same], b.items[same]))
        same++;
    if (same < a.count && same < b.count)
        same += common_words(a.items + same, a.count - same, b.items + same, b.count - same);
    return (double)same / (double)(MAX(a.count, b.count) + 1);
}

static bool ask_command(const Grader *grader, Arena *arena, const Case *own, Str output, bool *is_right, Error *err) {
    static bool answers[] = {false, true};
    const char *key = str_format(arena, "%" PRIx64 " %s", hash_more(HASH_START, output), own->name);
    const bool *known = map_find(grader->answers, str_from(key));
    if (known) {
        *is_right = *known;
        return true;
    }
    const char *script = str_format(arena, "export CASE_INPUT=\"$3\"; %s \"$1\" \"$2\"", grader->cases->command);
    const char *actual = path_join(arena, grader->lane->folder, "actual");
    const char *argv[] = {"/bin/sh", "-c", script, "sh", own->expected_path, actual, own->input_path, NULL};
    ProcResult result;
    if (!folder_put_file(arena, grader->lane->folder, "actual", output, err) ||
        !proc_run(arena, argv, COMMAND_MS, &result, err))
        return false;
    if (result.end != PROC_EXITED || result.code >= CANNOT_RUN) {
        error_record(err, 0, "--compare: '%s' gave no verdict on the case '%s'", grader->cases->command, own->name);
        return error_hint(err, "it may be exact, blanks, match:PATTERN, or a command that takes two files");
    }
    *is_right = result.code == 0;
    *map_slot(grader->arena, grader->answers, str_copy(grader->arena, str_from(key))) = &answers[*is_right];
    return true;
}

bool cases_grade(const Grader *grader, const Case *own, const Fed *fed, TestResult *out, Error *err) {
    static const double CRASH_DISCOUNT = 0.5;
    static const double WRONG_STATUS_DISCOUNT = 0.9;
    *out = (TestResult){.status = fed->status};
    if (fed->status > TEST_CRASHED)
        return true;
    Arena scratch = {0};
    Str expected = cases_essence(&scratch, grader->cases, own->expected);
    Str actual = cases_essence(&scratch, grader->cases, fed->output);
    bool is_right = str_equal(expected, actual);
    bool ok =
        grader->cases->comparison != COMPARE_COMMAND || ask_command(grader, &scratch, own, fed->output, &is_right, err);
    out->closeness = is_right ? 1 : likeness(&scratch, expected, actual);
    if (fed->status != TEST_PASSED)
        out->closeness *= fed->status == TEST_CRASHED ? CRASH_DISCOUNT : WRONG_STATUS_DISCOUNT;
    else if (!is_right)
        out->status = TEST_FAILED;
    arena_release(&scratch);
    return ok;
}

bool cases_lacks_line_end(const Cases *cases, const Case *own, const Fed *fed) {
    return cases->comparison == COMPARE_EXACT && own->expected.len && !str_ends(own->expected, "\n") &&
           str_ends(fed->output, "\n");
}

static const char *quoted(Arena *arena, Str line, bool is_there) {
    if (!is_there)
        return "nothing";
    const char *shown = text_printable(arena, str_slice(line, 0, MIN(line.len, SHOWN_BYTES)));
    return str_format(arena, "'%s%s'", shown, line.len > SHOWN_BYTES ? "..." : "");
}

const char *cases_difference(Arena *arena, const Cases *cases, const Case *own, const Fed *fed) {
    if (fed->status != TEST_PASSED)
        return fed->status > TEST_CRASHED ? NULL : fed->detail;
    Cases exact = {.comparison = cases->comparison == COMPARE_MATCHES ? COMPARE_MATCHES : COMPARE_EXACT,
                   .pattern = cases->pattern};
    Str expected = cases_essence(arena, &exact, own->expected);
    Str actual = cases_essence(arena, &exact, fed->output);
    if (cases->comparison == COMPARE_EXACT && str_equal(without_blanks(arena, expected), without_blanks(arena, actual)))
        return "its output differs only in blanks, which --compare=blanks ignores";
    for (long number = 1; expected.len || actual.len; number++) {
        bool wants = expected.len > 0;
        bool has = actual.len > 0;
        Str wanted = str_cut(&expected, '\n');
        Str got = str_cut(&actual, '\n');
        if (wants != has || !str_equal(wanted, got))
            return str_format(arena, "%s %ld is %s, not %s", exact.comparison == COMPARE_MATCHES ? "match" : "line",
                              number, quoted(arena, got, has), quoted(arena, wanted, wants));
    }
    return "--compare refuses its output";
}
