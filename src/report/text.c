#include "report/text.h"

#include "base/text.h"
#include "report/page.h"
#include "source/diff.h"

#include <inttypes.h>
#include <time.h>

enum { BRIEF_CONTEXT = 1, BRIEF_MESSAGE_CHARS = 200, LOG_MESSAGE_CHARS = 50 };

static const char *shortened(Arena *arena, const char *text, size_t most_chars) {
    Str whole = str_from(text);
    Str rest = whole;
    for (size_t i = 0; i < most_chars && rest.len; i++)
        text_next_char(&rest);
    return rest.len ? str_format(arena, "%.*s...", (int)(whole.len - rest.len), text) : text;
}

static const char *describe_crash(Arena *arena, const CrashSummary *crash, size_t most_chars) {
    Buf text = {.arena = arena};
    buf_add_text(&text, crash->type);
    if (crash->message[0])
        buf_format(&text, ": %s", shortened(arena, crash->message, most_chars));
    if (crash->file)
        buf_format(&text, " at %s:%ld", crash->file, crash->line);
    if (crash->function)
        buf_format(&text, " in %s", crash->function);
    return buf_str(&text).data;
}

static const char *local_time(Arena *arena, int64_t wall_ms) {
    enum { SIZE = 32 };
    char *text = ARENA_NEW(arena, char, SIZE);
    time_t seconds = wall_ms / 1000;
    struct tm parts;
    if (localtime_r(&seconds, &parts))
        strftime(text, SIZE, "%Y-%m-%d %H:%M", &parts);
    return text;
}

static void field(Buf *page, const char *label, const char *text) {
    if (text)
        page_line(page, "  %-10s %s", label, text);
}

static const char *describe_origin(Arena *arena, const Record *record) {
    if (record->vouched)
        return str_format(arena, "your own, %s", record->summary);
    return str_format(arena, "%s (confidence: %s)", record->summary, level_names[record->level]);
}

static const char *describe_checks(Arena *arena, const Verdict *verdict) {
    Buf text = {.arena = arena};
    if (verdict->outcome == CHECK_PASSED && verdict->result)
        buf_format(&text, "; the crashing call now gives %s", verdict->result);
    else if (verdict->outcome == CHECK_PASSED)
        buf_add_text(&text, "; the crashing call now ends well");
    if (verdict->compared && !verdict->counterexample)
        buf_format(&text, "; same as before on %ld working input%s (%ld ran the edit)", verdict->compared,
                   verdict->compared == 1 ? "" : "s", verdict->reached);
    if (verdict->rehearsal != CHECK_UNKNOWN)
        buf_format(&text, "; running ahead %s", check_names[verdict->rehearsal]);
    return text.len ? text.data + 2 : NULL;
}

static const char *describe_unknowns(Arena *arena, const Verdict *verdict) {
    Buf text = {.arena = arena};
    if (verdict->outcome == CHECK_PASSED)
        buf_add_text(&text, "whether that is what this input should give");
    else
        buf_format(&text, "whether the crashing call ends well (%s)",
                   verdict->detail ? verdict->detail : "not replayed");
    if (verdict->reached == 0 && !verdict->counterexample)
        buf_add_text(&text, "; what the edit does to other inputs");
    if (verdict->rehearsal == CHECK_UNKNOWN)
        buf_add_text(&text, "; how the program fares after the call");
    return buf_str(&text).data;
}

static const char *command_for(Arena *arena, const char *verb, const Record *record, const char *store) {
    if (!record->id)
        return NULL;
    const char *flag = store ? str_format(arena, " --store=%s", text_shell_word(arena, store)) : "";
    return str_format(arena, "darn %s%s %" PRId64, verb, flag, record->id);
}

static void write_evidence(Buf *page, const Record *record) {
    field(page, "patch", describe_origin(page->arena, record));
    if (record->outcome == OUTCOME_HEALED)
        field(page, "resumed", record->verdict.resume);
    field(page, "checked", describe_checks(page->arena, &record->verdict));
    field(page, "not known", describe_unknowns(page->arena, &record->verdict));
}

static void write_heal(Buf *page, const Record *record, const char *store) {
    /* A patch that was not stored can be had only from here, so it gets enough context to apply. */
    size_t context = record->id ? BRIEF_CONTEXT : DIFF_USUAL_CONTEXT;
    page_block(page, "    ", diff_write(page->arena, &record->patch, context));
    write_evidence(page, record);
    field(page, "to keep it", command_for(page->arena, "apply", record, store));
}

static void write_suggestion(Buf *page, const Record *record, bool is_best, const char *store) {
    field(page, "suggestion", describe_origin(page->arena, record));
    page_block(page, "    ", diff_write(page->arena, &record->patch, 0));
    field(page, "gives", record->verdict.result);
    if (!is_best && verdict_refutes(&record->verdict))
        field(page, "but", record->reason);
    field(page, "to take it", command_for(page->arena, "apply", record, store));
}

void report_session(Buf *page, const Session *session) {
    if (session->records.count == 0)
        return;
    const Record *best = &session->records.items[0];
    const char *crash = describe_crash(page->arena, &best->crash, BRIEF_MESSAGE_CHARS);
    page_line(page, "darn: %s %s", best->outcome == OUTCOME_HEALED ? "healed" : "did not heal", crash);
    field(page, "reason", best->reason);
    for (size_t i = 0; i < session->records.count; i++) {
        const Record *record = &session->records.items[i];
        if (record->outcome == OUTCOME_HEALED)
            write_heal(page, record, session->store);
        else if (record->outcome == OUTCOME_SUGGESTED)
            write_suggestion(page, record, record == best, session->store);
    }
    for (size_t i = 0; i < session->notes.count; i++)
        field(page, "note", session->notes.items[i]);
}

void report_record(Buf *page, const Record *record, const char *store) {
    Arena *arena = page->arena;
    page_line(page, "record %" PRId64 ": %s%s", record->id, outcome_names[record->outcome],
              record->applied ? ", and applied to the source" : "");
    field(page, "crash", describe_crash(arena, &record->crash, SIZE_MAX));
    field(page, "seen",
          str_format(arena, "%ld time%s, last at %s (%s, pid %ld)", record->times, record->times == 1 ? "" : "s",
                     local_time(arena, record->seen_ms), record->crash.interpreter, record->crash.pid));
    field(page, "reason", record->reason);
    if (record->outcome == OUTCOME_DECLINED)
        return;
    write_evidence(page, record);
    if (record->applied)
        field(page, "to undo it", command_for(arena, "revert", record, store));
    else
        field(page, "to keep it", command_for(arena, "apply", record, store));
    buf_add_char(page, '\n');
    page_block(page, "", diff_write(arena, &record->patch, DIFF_USUAL_CONTEXT));
}

void report_log(Buf *page, const Records *records) {
    page_line(page, "%4s  %-16s  %-9s  %5s  %s", "ID", "LAST SEEN", "STATE", "TIMES", "CRASH");
    for (size_t i = 0; i < records->count; i++) {
        const Record *record = &records->items[i];
        page_line(page, "%4" PRId64 "  %-16s  %-9s  %5ld  %s", record->id, local_time(page->arena, record->seen_ms),
                  record->applied ? "applied" : outcome_names[record->outcome], record->times,
                  describe_crash(page->arena, &record->crash, LOG_MESSAGE_CHARS));
    }
}
