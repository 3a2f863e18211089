#include "report/phrases.h"

#include "base/text.h"
#include "source/compare.h"
#include "source/lines.h"

#include <inttypes.h>

static const char *plural(long count) {
    return count == 1 ? "" : "s";
}

const char *phrase_shortened(Arena *arena, const char *text, size_t most_chars) {
    Str whole = str_from(text);
    Str rest = whole;
    for (size_t i = 0; i < most_chars && rest.len; i++)
        text_next_char(&rest);
    return rest.len ? str_format(arena, "%.*s...", (int)(whole.len - rest.len), text) : text;
}

const char *phrase_crash(Arena *arena, const CrashSummary *crash, size_t most_chars) {
    Buf text = {.arena = arena};
    buf_add_text(&text, crash->type);
    if (crash->message[0])
        buf_format(&text, ": %s", phrase_shortened(arena, crash->message, most_chars));
    if (crash->file)
        buf_format(&text, " at %s:%ld", crash->file, crash->line);
    if (crash->function)
        buf_format(&text, " in %s", crash->function);
    return buf_str(&text).data;
}

const char *phrase_time(Arena *arena, int64_t ms) {
    static const struct {
        int64_t ms;
        const char *name;
    } units[] = {{3600000, "h"}, {60000, "m"}, {1000, "s"}};
    for (size_t i = 0; i < COUNT(units); i++)
        if (ms % units[i].ms == 0)
            return str_format(arena, "%" PRId64 "%s", ms / units[i].ms, units[i].name);
    return str_format(arena, "%" PRId64 "ms", ms);
}

const char *phrase_command(Arena *arena, const char *verb, const Record *record, const char *store) {
    if (!record->id)
        return NULL;
    const char *flag = store ? str_format(arena, " --store=%s", text_shell_word(arena, store)) : "";
    return str_format(arena, "darn %s%s %" PRId64, verb, flag, record->id);
}

const char *phrase_origin(Arena *arena, const Record *record) {
    if (record->vouched)
        return str_format(arena, "your own, %s", record->summary);
    return str_format(arena, "%s (confidence: %s%s)", record->summary, level_names[record->level],
                      record->chosen ? "; chosen by you" : "");
}

const char *phrase_alarm(Arena *arena, const Record *record) {
    return record->alarm ? str_format(arena, "it adds %s", record->alarm) : NULL;
}

static void add_lines(Buf *text, char mark, const StrList *lines, Span span) {
    for (size_t i = span.start; i < span.end; i++)
        buf_format(text, "%c%s\n", mark, text_printable(text->arena, line_without_end(lines->items[i])));
}

Str phrase_changed_lines(Arena *arena, const Patch *patch) {
    Buf text = {.arena = arena};
    for (size_t i = 0; i < patch->count; i++) {
        const FilePatch *part = &patch->items[i];
        StrList old = lines_split(arena, part->before);
        StrList new = lines_split(arena, patch_after(arena, part));
        Changes changes = compare_lines(arena, &old, &new);
        for (size_t j = 0; j < changes.count; j++) {
            buf_format(&text, "%s:%zu\n", part->file, changes.items[j].old.start + 1);
            add_lines(&text, '-', &old, changes.items[j].old);
            add_lines(&text, '+', &new, changes.items[j].new);
        }
    }
    return buf_str(&text);
}

static void start_clause(Buf *text) {
    if (text->len)
        buf_add_text(text, "; ");
}

static const char *with_comparison(Buf *text, const Verdict *verdict) {
    if (verdict->compared && !verdict->counterexample) {
        start_clause(text);
        buf_format(text, "same as before on %ld working input%s (%ld ran the edit, %ld branch%s reached)",
                   verdict->compared, plural(verdict->compared), verdict->reached, verdict->branches,
                   verdict->branches == 1 ? "" : "es");
    }
    if (verdict->rehearsal != CHECK_UNKNOWN) {
        start_clause(text);
        buf_format(text, "running ahead %s", check_names[verdict->rehearsal]);
    }
    return text->len ? buf_str(text).data : NULL;
}

const char *phrase_checks(Arena *arena, const Verdict *verdict) {
    Buf text = {.arena = arena};
    if (verdict->outcome == CHECK_PASSED && verdict->result)
        buf_format(&text, "the crashing call now gives %s", verdict->result);
    else if (verdict->outcome == CHECK_PASSED)
        buf_add_text(&text, "the crashing call now ends well");
    return with_comparison(&text, verdict);
}

const char *phrase_comparison(Arena *arena, const Verdict *verdict) {
    return with_comparison(&(Buf){.arena = arena}, verdict);
}

const char *phrase_difference(Arena *arena, const Verdict *verdict) {
    const Counterexample *example = verdict->counterexample;
    return example ? str_format(arena, "%s gave %s, and now gives %s", example->input, example->old, example->new)
                   : NULL;
}

const char *phrase_unknowns(Arena *arena, const Verdict *verdict) {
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

const char *phrase_calls(Arena *arena, const Calls *calls) {
    if (!calls->is_counted)
        return "later calls were not counted";
    return str_format(arena, "%s%ld later call%s took the patched path", calls->is_partial ? "at least " : "",
                      calls->count, plural(calls->count));
}

NamedTexts phrase_evidence(Arena *arena, const Record *record) {
    const Verdict *verdict = &record->verdict;
    NamedTexts all = {0};
    LIST_PUSH(arena, &all, (NamedText){"beware", phrase_alarm(arena, record)});
    if (record->outcome == OUTCOME_REPAIRED) {
        LIST_PUSH(arena, &all, (NamedText){"checked", verdict->detail});
        LIST_PUSH(arena, &all, (NamedText){"not known", PHRASE_BEYOND_THE_TESTS});
    } else if (record_has_patch(record)) {
        LIST_PUSH(arena, &all, (NamedText){"resumed", record->outcome == OUTCOME_HEALED ? verdict->resume : NULL});
        LIST_PUSH(arena, &all, (NamedText){"checked", phrase_checks(arena, verdict)});
        LIST_PUSH(arena, &all, (NamedText){"differs", phrase_difference(arena, verdict)});
        LIST_PUSH(arena, &all, (NamedText){"not known", phrase_unknowns(arena, verdict)});
    }
    return all;
}
