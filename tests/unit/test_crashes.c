#include "crash_rows.h"
#include "support.h"

#include "lang/python/python.h"
#include "propose/crashes.h"

#include <string.h>

static Span last_occurrence(const char *source, Span within, const char *text) {
    size_t start = within.end - strlen(text);
    while (strncmp(source + start, text, strlen(text)) != 0)
        start--;
    return (Span){start, start + strlen(text)};
}

/* Writes the row's source, and gives the frame that a runtime would send. */
static Frame lay_out(const Row *row) {
    const char *open = strstr(row->source, "«");
    const char *inside = open + strlen("«");
    const char *close = strstr(inside, "»");
    size_t start = (size_t)(open - row->source);
    size_t length = (size_t)(close - inside);
    const char *source =
        str_format(arena, "%.*s%.*s%s", (int)start, row->source, (int)length, inside, close + strlen("»"));
    put_file("job.py", source);

    Frame frame = {.file = "job.py", .span = {start, start + length}};
    for (const Seen *seen = row->seen; seen < row->seen + COUNT(row->seen) && seen->expression; seen++) {
        bool empty = strcmp(seen->repr, "[]") == 0 || strcmp(seen->repr, "''") == 0;
        Value value = {seen->kind, seen->type, seen->repr, empty, empty ? 0 : -1, {0}};
        if (seen->name)
            LIST_PUSH(arena, &value.names, seen->name);
        LIST_PUSH(arena, &frame.observations,
                  (Observation){last_occurrence(source, frame.span, seen->expression), NULL, value});
    }
    return frame;
}

static Candidates propose(const Row *row, Frame frame) {
    Exception exception = {.type = row->exception, .message = row->message};
    exception.deliberate = strstr(row->source, "«assert") || strstr(row->source, "«raise");
    if (strstr(row->exception, "Unicode"))
        LIST_PUSH(arena, &exception.bases, "UnicodeError");
    LIST_PUSH(arena, &exception.bases, "Exception");
    Evidence evidence = {.exception = &exception};
    LIST_PUSH(arena, &evidence.frames, frame);
    Suspects suspects = {0};
    LIST_PUSH(arena, &suspects,
              (Suspect){.file = frame.file, .span = frame.span, .score = 1, .frame = evidence.frames.items});

    Task task = {.project = &(Project){.root = scratch}, .language = &lang_python, .evidence = &evidence};
    task.shelf = &(Shelf){.arena = arena, .project = task.project, .grammar = lang_python.grammar};
    Candidates candidates = {0};
    Error err;
    check_ok(row->name, crashes_propose(arena, &task, &suspects, &candidates, &err), &err);
    return candidates;
}

static const char *patched(const Candidate *candidate) {
    return patch_after(arena, &candidate->patch.items[0]).data;
}

TEST(each_family_proposes_its_patch) {
    for (const Row *row = rows; row < rows + COUNT(rows); row++) {
        Candidates candidates = propose(row, lay_out(row));
        const Candidate *best = NULL;
        for (size_t i = 0; i < candidates.count; i++) {
            const Candidate *candidate = &candidates.items[i];
            if (strcmp(candidate->family, row->family) == 0 && (!best || candidate->prior > best->prior))
                best = candidate;
        }
        if (row->want)
            check_contains(row->name, best ? patched(best) : NULL, row->want);
        else if (best)
            fail_msg("%s: it proposed\n%s", row->name, patched(best));
    }
}

TEST(every_proposal_parses) {
    for (const Row *row = rows; row < rows + COUNT(rows); row++) {
        Candidates candidates = propose(row, lay_out(row));
        for (size_t i = 0; i < candidates.count; i++) {
            const char *text = patched(&candidates.items[i]);
            if (node_find(tree_parse(arena, &python_grammar, str_from(text)), NODE_ERROR))
                fail_msg("%s: it proposed\n%s", row->name, text);
        }
    }
}

/* Such a patch is taken with no comparison, so a guard that may catch working values must never claim it. */
TEST(only_an_exact_guard_is_confined) {
    static const Row exact = {
        "null", "guard-skip", "AttributeError", "'NoneType' object", "«a.close»()\n", {NONE_AT("a")}, ""};
    static const Row loose = {
        "type", "guard-skip", "TypeError", "list", "t[0] = «a - 1»\n", {{"a", VALUE_LIST, "[1]", "list", NULL}}, NULL};
    const Row *const both[] = {&exact, &loose};
    for (size_t i = 0; i < COUNT(both); i++) {
        Candidates candidates = propose(both[i], lay_out(both[i]));
        size_t found = 0;
        while (found < candidates.count && strcmp(candidates.items[found].family, both[i]->family) != 0)
            found++;
        assert_true(found < candidates.count);
        assert_int_equal(candidates.items[found].confined, both[i] == &exact);
    }
}

/* A source may have been edited, or use syntax that the grammar lacks, so a span can point anywhere. */
TEST(any_span_of_a_broken_source_gives_edits_within_it) {
    for (const Row *row = rows; row < rows + COUNT(rows); row++) {
        Frame frame = lay_out(row);
        Str source = get_file("job.py");
        source = str_copy(arena, str_slice(source, 0, frame.span.end - 1));
        put_file("job.py", source.data);
        for (size_t start = 0; start < source.len + 2; start++) {
            frame.span = (Span){start, start + start % 7};
            Candidates candidates = propose(row, frame);
            for (size_t i = 0; i < candidates.count; i++)
                assert_true(
                    span_contains((Span){0, source.len}, candidates.items[i].patch.items[0].edits.items[0].span));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(each_family_proposes_its_patch),
        CASE(every_proposal_parses),
        CASE(only_an_exact_guard_is_confined),
        CASE(any_span_of_a_broken_source_gives_edits_within_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
