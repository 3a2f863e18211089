#include "report/mending.h"

#include "base/text.h"
#include "report/page.h"
#include "report/phrases.h"
#include "report/transcript.h"
#include "source/diff.h"
#include "source/lines.h"

enum { SHOWN_FAILURES = 5, SHOWN_LOCATIONS = 10, SHOWN_SUSPECTS = 5, SHOWN_OUTPUT_LINES = 15, SHOWN_CHARS = 120 };

static const char *brief(Arena *arena, const char *text) {
    return phrase_shortened(arena, text, SHOWN_CHARS);
}

static void report_test(Buf *page, const Test *test) {
    const char *how = test_status_phrase(test->result.status);
    if (test->detail && test->detail[0] && test->result.status <= TEST_CRASHED)
        page_line(page, "  %s %s: %s", brief(page->arena, test->name), how, brief(page->arena, test->detail));
    else
        page_line(page, "  %s %s", brief(page->arena, test->name), how);
}

const char *phrase_failure(Arena *arena, const Mending *mending) {
    size_t count = mending->failing.count;
    if (mending->diagnostics.count)
        return "the code does not compile";
    if (mending->is_broken)
        return "the tests cannot be loaded";
    return str_format(arena, "%zu of %zu test%s %s", count, mending->tests, mending->tests == 1 ? "" : "s",
                      count == 1 ? "fails" : "fail");
}

void report_failure(Buf *page, const Mending *mending) {
    if (mending->report_title) {
        for (size_t i = 0; i < MIN(mending->failing.count, 1); i++)
            page_line(page, "darn: %s fails: %s", mending->failing.items[i].name,
                      brief(page->arena, mending->failing.items[i].detail));
        return;
    }
    page_line(page, "darn: %s", phrase_failure(page->arena, mending));
    if (mending->diagnostics.count) {
        const Diagnostic *first = &mending->diagnostics.items[0];
        page_line(page, "  %s:%ld: %s", first->file, first->line, first->message);
        return;
    }
    size_t count = mending->failing.count;
    size_t shown = 0;
    for (size_t i = 0; i < count; i++) {
        const Test *test = &mending->failing.items[i];
        bool is_new_kind = i && test->result.status > TEST_CRASHED && test->result.status != test[-1].result.status;
        if (shown < SHOWN_FAILURES || (is_new_kind && shown < 2 * SHOWN_FAILURES)) {
            report_test(page, test);
            shown++;
        }
    }
    if (shown < count)
        page_line(page, "  and %zu more", count - shown);
}

static Str line_text(const SourceFile *source, long line) {
    Span span = source_line_span(source, line);
    return str_slice(source->text, span.start - line_indent(source->text, span.start).len, span.end);
}

static const char *place_of(Arena *arena, const Location *location) {
    return str_format(arena, "%s:%ld%s%s", location->file, location->line, location->element[0] ? " in " : "",
                      location->element);
}

const char *phrase_location(Arena *arena, const Location *location) {
    const char *code = str_copy(arena, str_trim(line_text(location->source, location->line))).data;
    return str_format(arena, "%s: %s", place_of(arena, location), brief(arena, code));
}

void report_locations(Buf *page, const Mending *mending) {
    for (size_t i = 0; i < mending->locations.count && i < SHOWN_LOCATIONS; i++) {
        const Location *location = &mending->locations.items[i];
        buf_add_text(page, i ? "\n" : "");
        page_line(page, "%2zu. %s  (%.2f)", i + 1, place_of(page->arena, location), location->score);
        if (location->reason[0])
            page_line(page, "    %s", location->reason);
        long last = MIN(location->line + 1, (long)location->source->line_starts.count);
        for (long line = MAX(location->line - 1, 1); line <= last; line++) {
            const char *code = str_copy(page->arena, line_text(location->source, line)).data;
            page_line(page, "  %c %5ld | %s", line == location->line ? '>' : ' ', line, brief(page->arena, code));
        }
    }
    if (mending->explanation)
        buf_add_char(page, '\n');
    page_field(page, "model says", mending->explanation);
}

const char *phrase_confirmation(Arena *arena, const Mending *mending) {
    Buf text = {.arena = arena};
    buf_add_text(&text, mending->checks ? mending->checks : "your own command passes on a clean copy");
    if (mending->passed > 1)
        buf_format(&text, "; the best of %zu that pass, among %zu tried", mending->passed, mending->tried);
    else
        buf_format(&text, "; the only one that passes, among %zu tried", mending->tried);
    return buf_str(&text).data;
}

static void report_changes(Buf *page, const char *label, const Proposal *proposal) {
    page_field(page, label, proposal->summary);
    page_block(page, "               ", phrase_changed_lines(page->arena, &proposal->patch));
}

static const char *one_line(Arena *arena, const char *text) {
    Str spelled = str_replace_all(arena, str_trim(str_from(text)), str_from("\n"), str_from("\\n"));
    return phrase_shortened(arena, spelled.data, PHRASE_BRIEF_CHARS);
}

static void report_rival(Buf *page, const Mending *mending) {
    Arena *arena = page->arena;
    const Counterexample *difference = mending->difference;
    if (mending->rival)
        report_changes(page, "or else", mending->rival);
    if (difference) {
        page_field(page, "differ on", one_line(arena, difference->input));
        page_field(page, "", str_format(arena, "the first gives %s", one_line(arena, difference->old)));
        page_field(page, "", str_format(arena, "the other gives %s", one_line(arena, difference->new)));
    }
}

void report_repair(Buf *page, const Mending *mending, const Record *record, const char *store) {
    Arena *arena = page->arena;
    const Proposal *repair = mending->repair;
    page_line(page, "darn: %s: %s", record->applied ? "repaired, and applied" : "repaired",
              phrase_origin(arena, record));
    page_field(page, "checked", phrase_confirmation(arena, mending));
    if (repair->verdict.tests.mishaps)
        page_field(page, "but",
                   str_format(arena, "it goes astray on %ld of %ld inputs like those of the tests",
                              repair->verdict.tests.mishaps, repair->verdict.compared));
    page_field(page, "beware", phrase_alarm(arena, record));
    report_rival(page, mending);
    page_field(page, "not known",
               mending->report_title ? "whether it does what the report asks for" : PHRASE_BEYOND_THE_TESTS);
    page_field(page, record->applied ? "to undo it" : "to keep it",
               phrase_command(arena, record->applied ? "revert" : "apply", record, store));
}

void report_unconfirmed(Buf *page, const Mending *mending, const Record *record, const char *store) {
    Arena *arena = page->arena;
    page_line(page, "darn: an unconfirmed patch%s: %s", record->applied ? " was applied" : "", record->summary);
    if (!mending->repair)
        page_block(page, "    ", diff_write(arena, &mending->partial->patch, DIFF_USUAL_CONTEXT));
    page_field(page, "checked", mending->checks);
    page_field(page, "beware", phrase_alarm(arena, record));
    page_field(page, "not known", "whether it mends the bug");
    page_field(page, record->applied ? "to undo it" : "to take it",
               phrase_command(arena, record->applied ? "revert" : "apply", record, store));
}

const char *report_status(const Mending *mending) {
    if (mending->is_unconfirmed)
        return "unconfirmed";
    return mending->repair ? "repaired" : "unrepaired";
}

static const char *phrase_partial(Arena *arena, const Mending *mending) {
    const Proposal *partial = mending->partial;
    const TestScore *score = &partial->verdict.tests;
    if (mending->is_unsure)
        return str_format(arena, "%s, but %s (confidence: %s)",
                          mending->report_title ? "the failure is gone with it" : "it passes the tests",
                          mending->rival ? "others pass too that are about as likely"
                                         : "so odd a change may well pass by chance",
                          level_names[partial->level]);
    if (partial->verdict.outcome == CHECK_PASSED)
        return str_format(arena, "it seemed to pass, but %s",
                          partial->refusal ? partial->refusal : "your command has not confirmed it");
    if (mending->is_broken)
        return "the code gets further with it, but the tests do not pass";
    return str_format(arena, "it mends %ld of the %zu failing tests, and breaks %ld", score->fixed,
                      mending->failing.count, score->broken);
}

void report_no_repair(Buf *page, const Mending *mending, bool was_interrupted) {
    Arena *arena = page->arena;
    const char *why = mending->out_of_time ? ", when --budget ran out" : "";
    page_line(page, "darn: no repair among %zu patches tried%s", mending->tried,
              was_interrupted ? ", when it was interrupted" : why);
    if (mending->partial) {
        page_field(page, "best", mending->partial->summary);
        page_block(page, "    ", diff_write(arena, &mending->partial->patch, 1));
        page_field(page, "", phrase_partial(arena, mending));
        report_rival(page, mending);
    }
    for (size_t i = 0; i < mending->locations.count && i < SHOWN_SUSPECTS; i++)
        page_field(page, i ? "" : "suspects", phrase_location(arena, &mending->locations.items[i]));
    page_field(page, "model says", mending->explanation);
    if (mending->is_unsure)
        page_field(page, "hint", "one more test may settle it; --confidence=any takes the best that passes");
    else if (!mending->out_of_time && !was_interrupted && mending->may_go_further)
        page_field(page, "hint", "--confidence=any goes on to far-fetched patches");
}

void report_notes(Buf *page, const Mending *mending) {
    for (size_t i = 0; i < mending->notes.count; i++)
        page_field(page, "note", mending->notes.items[i]);
    report_model_use(page, &mending->transcript);
}

void report_mending_trouble(Buf *page, const Mending *mending) {
    report_notes(page, mending);
    StrList lines = lines_split(page->arena, str_trim(mending->output));
    if (lines.count)
        page_line(page, "  it printed:");
    for (size_t i = lines.count - MIN(lines.count, SHOWN_OUTPUT_LINES); i < lines.count; i++)
        page_line(page, "    %s",
                  phrase_shortened(page->arena, text_valid(page->arena, line_without_end(lines.items[i])),
                                   PHRASE_BRIEF_CHARS));
}
