#include "report/summary.h"

#include "report/page.h"
#include "report/phrases.h"

#include <inttypes.h>

enum { MESSAGE_CHARS = 50 };

static void write_heal(Buf *page, const HealSummary *heal) {
    Arena *arena = page->arena;
    const Record *record = &heal->record;
    Buf facts = {.arena = arena};
    buf_add_text(&facts, phrase_origin(arena, record));
    if (heal->times > 1)
        buf_format(&facts, "; healed %ld times", heal->times);
    if (heal->calls.is_counted)
        buf_format(&facts, "; %s", phrase_calls(arena, &heal->calls));
    page_field(page, str_format(arena, "record %" PRId64, record->id),
               phrase_crash(arena, &record->crash, MESSAGE_CHARS));
    page_field(page, "", buf_str(&facts).data);
}

void report_summary(Buf *page, const Summary *summary, const char *store) {
    size_t count = summary->heals.count;
    if (count == 0)
        return;
    const char *subject = summary->pid ? str_format(page->arena, "process %ld", summary->pid) : "this run";
    page_line(page, "darn: %s went on with %zu patch%s", subject, count, count == 1 ? "" : "es");
    for (size_t i = 0; i < count; i++)
        write_heal(page, &summary->heals.items[i]);
    page_field(page, "to look", phrase_command(page->arena, "show", &summary->heals.items[count - 1].record, store));
}

static const char *patches_named(Arena *arena, const RecordIds *ids) {
    Buf text = {.arena = arena};
    buf_add_text(&text, ids->count == 1 ? "patch" : "patches");
    for (size_t i = 0; i < ids->count; i++)
        buf_format(&text, "%s %" PRId64, i ? "," : "", ids->items[i]);
    return buf_str(&text).data;
}

void report_remembered(Buf *page, const Remembered *remembered) {
    Buf line = {.arena = page->arena};
    if (remembered->in_force.count)
        buf_format(&line, "starting with %s from earlier runs ('darn revert ID' withdraws one)",
                   patches_named(page->arena, &remembered->in_force));
    if (remembered->lapsed.count)
        buf_format(&line, "%s%s lapsed, since the code has changed", line.len ? "; " : "",
                   patches_named(page->arena, &remembered->lapsed));
    if (line.len)
        page_line(page, "darn: %s", buf_str(&line).data);
}
