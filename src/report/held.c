#include "report/held.h"

#include "report/page.h"
#include "report/phrases.h"
#include "report/transcript.h"
#include "source/diff.h"

#include <inttypes.h>

enum { MAX_VALUES_IN_QUESTION = 8, VALUE_CHARS_IN_QUESTION = 100 };

static void write_frame(Buf *page, const ShownFrame *frame, size_t most_values, size_t most_chars) {
    page_line(page, "  %s:%ld in %s", frame->file, frame->line, frame->function);
    page_line(page, "    > %s", frame->code);
    for (size_t i = 0; i < frame->values.count && i < most_values; i++) {
        const ShownValue *shown = &frame->values.items[i];
        page_line(page, "      %s = %s", shown->name, phrase_shortened(page->arena, shown->value, most_chars));
    }
}

static void write_choice(Buf *page, size_t number, const Record *choice) {
    Arena *arena = page->arena;
    buf_add_char(page, '\n');
    if (!record_has_patch(choice)) {
        page_line(page, "  choice %zu was forgotten", number);
        return;
    }
    page_field(page, str_format(arena, "choice %zu", number), phrase_origin(arena, choice));
    page_block(page, "    ", phrase_changed_lines(arena, &choice->patch));
    page_field(page, "gives", choice->verdict.result ? choice->verdict.result : "no error");
    page_field(page, "beware", phrase_alarm(arena, choice));
    page_field(page, "checked", phrase_comparison(arena, &choice->verdict));
    page_field(page, "differs", phrase_difference(arena, &choice->verdict));
    page_field(page, "not known", phrase_unknowns(arena, &choice->verdict));
    if (!choice->verdict.exact)
        page_field(page, "cannot go", choice->verdict.resume ? choice->verdict.resume : "it is not exact");
}

static void write_choices(Buf *page, const Records *choices) {
    for (size_t i = 0; i < choices->count; i++)
        write_choice(page, i + 1, &choices->items[i]);
    buf_add_char(page, '\n');
}

static void write_ways_on(Buf *page, const Record *record, const char *store) {
    Arena *arena = page->arena;
    const char *resume = phrase_command(arena, "resume", record, store);
    if (record->choices.count)
        page_field(page, "to go on", str_format(arena, "%s --choice=N", resume));
    page_field(page, record->choices.count ? "or" : "to go on", str_format(arena, "edit the source, then %s", resume));
    page_field(page, "to give up", str_format(arena, "%s --crash", resume));
}

static void write_heading(Buf *page, const char *verb, const Hold *hold) {
    page_line(page, "darn: %s %s", verb, phrase_crash(page->arena, &hold->record.crash, PHRASE_BRIEF_CHARS));
    page_field(page, "reason", hold->record.reason);
    for (size_t i = 0; i < hold->session->notes.count; i++)
        page_field(page, "note", hold->session->notes.items[i]);
    report_model_use(page, &hold->record.transcript);
}

void report_held(Buf *page, const Hold *hold) {
    const Settings *settings = &hold->session->settings;
    int64_t wait_ms = settings_wait_ms(settings);
    write_heading(page, "holding the program at", hold);
    if (wait_ms != WAIT_FOREVER)
        page_field(page, "waits for", phrase_time(page->arena, wait_ms));
    page_field(page, "to look", phrase_command(page->arena, "show", &hold->record, settings->store));
    write_ways_on(page, &hold->record, settings->store);
}

void report_question(Buf *page, const Hold *hold) {
    write_heading(page, "paused the program at", hold);
    page_field(page, "in full", phrase_command(page->arena, "show", &hold->record, hold->session->settings.store));
    buf_add_char(page, '\n');
    if (hold->record.frames.count)
        write_frame(page, &hold->record.frames.items[0], MAX_VALUES_IN_QUESTION, VALUE_CHARS_IN_QUESTION);
    write_choices(page, &hold->choices);
}

void report_scene(Buf *page, const Record *record, const Records *choices, const char *store) {
    for (size_t i = 0; i < record->frames.count; i++) {
        buf_add_char(page, '\n');
        write_frame(page, &record->frames.items[i], SIZE_MAX, SIZE_MAX);
    }
    if (!record_is_held(record))
        return;
    write_choices(page, choices);
    write_ways_on(page, record, store);
}

static void write_checked(Buf *page, const Record *checked) {
    if (!record_has_patch(checked))
        return;
    page_block(page, "    ", phrase_changed_lines(page->arena, &checked->patch));
    if (checked->verdict.outcome == CHECK_FAILED || !checked->verdict.exact)
        return;
    page_field(page, "checked", phrase_checks(page->arena, &checked->verdict));
    page_field(page, "differs", phrase_difference(page->arena, &checked->verdict));
    page_field(page, "not known", phrase_unknowns(page->arena, &checked->verdict));
}

void report_refusal(Buf *page, const HoldAnswer *answer) {
    page_line(page, "darn: not resumed: %s", answer->reason);
    write_checked(page, &answer->checked);
}

void report_answer(Buf *page, const Hold *hold, const HoldAnswer *answer) {
    if (answer->kind == ANSWER_RESUMED) {
        page_line(page, "resumed %" PRId64 ": the program %s", hold->record.id,
                  answer->checked.verdict.resume ? answer->checked.verdict.resume : "goes on");
        write_checked(page, &answer->checked);
    } else if (answer->reason) {
        report_refusal(page, answer);
    } else {
        page_line(page, "let %" PRId64 " crash", hold->record.id);
    }
    if (!hold->session->is_waiting)
        return;
    page_line(page, "  the program is unharmed, and still held");
    if (answer->kind == ANSWER_UNACCEPTED)
        page_line(page, "  hint: if that is what you want, add --accept");
    else if (!record_has_patch(&answer->checked) && hold->choices.count)
        page_line(page, "  hint: --choice=N takes one of the choices that 'darn show' lists");
}
