#include "report/text.h"

#include "report/held.h"
#include "report/page.h"
#include "report/phrases.h"
#include "report/transcript.h"
#include "source/diff.h"

#include <inttypes.h>
#include <time.h>

enum { BRIEF_CONTEXT = 1, LOG_MESSAGE_CHARS = 50 };

static const char *local_time(Arena *arena, int64_t wall_ms) {
    enum { SIZE = 32 };
    char *text = ARENA_NEW(arena, char, SIZE);
    time_t seconds = wall_ms / 1000;
    struct tm parts;
    if (localtime_r(&seconds, &parts))
        strftime(text, SIZE, "%Y-%m-%d %H:%M", &parts);
    return text;
}

static void write_evidence(Buf *page, const Record *record) {
    page_field(page, "patch", phrase_origin(page->arena, record));
    NamedTexts evidence = phrase_evidence(page->arena, record);
    for (size_t i = 0; i < evidence.count; i++)
        page_field(page, evidence.items[i].name, evidence.items[i].text);
}

static void write_heal(Buf *page, const Record *record, const char *store) {
    /* A patch that was not stored can be had only from here, so it gets enough context to apply. */
    size_t context = record->id ? BRIEF_CONTEXT : DIFF_USUAL_CONTEXT;
    page_block(page, "    ", diff_write(page->arena, &record->patch, context));
    write_evidence(page, record);
    if (!record->applied)
        page_field(page, "to keep it", phrase_command(page->arena, "apply", record, store));
}

static void write_suggestion(Buf *page, const Record *record, bool is_best, const char *store) {
    page_field(page, "suggestion", phrase_origin(page->arena, record));
    page_block(page, "    ", diff_write(page->arena, &record->patch, 0));
    page_field(page, "gives", record->verdict.result);
    page_field(page, "beware", phrase_alarm(page->arena, record));
    if (!is_best && verdict_refutes(&record->verdict))
        page_field(page, "but", record->reason);
    page_field(page, "to take it", phrase_command(page->arena, "apply", record, store));
}

void report_session(Buf *page, const Session *session) {
    if (session->records.count == 0)
        return;
    const Record *best = &session->records.items[0];
    const char *crash = phrase_crash(page->arena, &best->crash, PHRASE_BRIEF_CHARS);
    if (session->is_repeat && best->outcome == OUTCOME_HEALED) {
        page_line(page, "darn: healed %s, with patch %" PRId64 " from another process of this run", crash, best->id);
        return;
    }
    if (session->is_repeat) {
        page_line(page, "darn: did not heal %s, as before in this run (record %" PRId64 ")", crash, best->id);
        return;
    }
    page_line(page, "darn: %s %s", best->outcome == OUTCOME_HEALED ? "healed" : "did not heal", crash);
    page_field(page, "reason", best->reason);
    for (size_t i = 0; i < session->records.count; i++) {
        const Record *record = &session->records.items[i];
        if (record->outcome == OUTCOME_HEALED)
            write_heal(page, record, session->settings.store);
        else if (record->outcome == OUTCOME_SUGGESTED)
            write_suggestion(page, record, record == best, session->settings.store);
    }
    for (size_t i = 0; i < session->notes.count; i++)
        page_field(page, "note", session->notes.items[i]);
    report_model_use(page, &best->transcript);
}

static void write_calls(Buf *page, const Calls *calls) {
    page_field(page, "since", phrase_calls(page->arena, calls));
    for (size_t i = 0; i < calls->lines.count; i++)
        page_field(page, i ? "" : "counted at", calls->lines.items[i]);
    for (size_t i = 0; i < calls->samples.count; i++)
        page_field(page, i ? "" : "such as", calls->samples.items[i]);
}

static void write_patch(Buf *page, const Record *record, const Calls *calls, const char *store) {
    Arena *arena = page->arena;
    write_evidence(page, record);
    if (record->outcome == OUTCOME_HEALED)
        write_calls(page, calls);
    if (record->remembered && !record->applied)
        page_field(page, "in force",
                   str_format(arena, "at each start, until %s", phrase_command(arena, "revert", record, store)));
    if (record->applied)
        page_field(page, "to undo it", phrase_command(arena, "revert", record, store));
    else
        page_field(page, "to keep it", phrase_command(arena, "apply", record, store));
    buf_add_char(page, '\n');
    page_block(page, "", diff_write(arena, &record->patch, DIFF_USUAL_CONTEXT));
}

void report_record(Buf *page, const Record *record, const Details *details, const char *store) {
    Arena *arena = page->arena;
    page_line(page, "record %" PRId64 ": %s%s", record->id, outcome_names[record->outcome],
              record->applied ? ", and applied to the source" : "");
    page_field(page, record->outcome == OUTCOME_REPAIRED ? "failure" : "crash",
               phrase_crash(arena, &record->crash, SIZE_MAX));
    page_field(page, "seen",
               str_format(arena, "%ld time%s, last at %s (%s, pid %ld)", record->times, record->times == 1 ? "" : "s",
                          local_time(arena, record->seen_ms), record->crash.interpreter, record->crash.pid));
    page_field(page, "reason", record->reason);
    report_model_use(page, &record->transcript);
    report_exchanges(page, &record->transcript);
    if (record->transcript.exchanges.count)
        page_field(page, "to read it", phrase_command(arena, "show --transcript", record, store));
    if (record_has_patch(record))
        write_patch(page, record, &details->calls, store);
    else
        report_scene(page, record, &details->choices, store);
}

static const char *state_of(const Record *record) {
    if (record->applied)
        return "applied";
    return record->withdrawn ? "withdrawn" : outcome_names[record->outcome];
}

void report_log(Buf *page, const Records *records) {
    page_line(page, "%4s  %-16s  %-9s  %5s  %s", "ID", "LAST SEEN", "STATE", "TIMES", "CRASH");
    for (size_t i = 0; i < records->count; i++) {
        const Record *record = &records->items[i];
        page_line(page, "%4" PRId64 "  %-16s  %-9s  %5ld  %s", record->id, local_time(page->arena, record->seen_ms),
                  state_of(record), record->times, phrase_crash(page->arena, &record->crash, LOG_MESSAGE_CHARS));
    }
}
