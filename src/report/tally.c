#include "report/tally.h"

#include "report/entry.h"
#include "report/page.h"

#include <string.h>

enum { SHOWN_KINDS = 8 };

const char *const tally_statuses[TALLY_STATUSES] = {ENTRY_PASSING, ENTRY_REPAIRED, ENTRY_UNREPAIRED, ENTRY_ERROR};

static Strings mistake_kinds(Arena *arena, const char *mistake) {
    Strings kinds = {0};
    for (Str rest = str_from(mistake ? mistake : ""); rest.len;)
        strings_add_once(arena, &kinds, str_copy(arena, str_trim(str_cut(&rest, ';'))).data);
    return kinds;
}

static int commonest_first(const void *left, const void *right) {
    const Kind *a = left;
    const Kind *b = right;
    return a->count != b->count ? ORDER(b->count, a->count) : strcmp(a->mistake, b->mistake);
}

static void count_kind(Tally *tally, const char *mistake) {
    size_t at = 0;
    while (at < tally->kinds.count && strcmp(tally->kinds.items[at].mistake, mistake) != 0)
        at++;
    if (at == tally->kinds.count)
        LIST_PUSH(tally->arena, &tally->kinds, (Kind){str_format(tally->arena, "%s", mistake), 0});
    tally->kinds.items[at].count++;
    LIST_SORT(&tally->kinds, commonest_first);
}

void tally_add(Tally *tally, const char *status, const char *mistake) {
    int index = name_index(tally_statuses, TALLY_STATUSES, status);
    tally->all++;
    if (index >= 0)
        tally->counts[index]++;
    Arena scratch = {0};
    Strings kinds = mistake_kinds(&scratch, mistake);
    for (size_t i = 0; i < kinds.count; i++)
        count_kind(tally, kinds.items[i]);
    arena_release(&scratch);
}

Tally tally_of(Arena *arena, const json_t *entries) {
    Tally tally = {.arena = arena};
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        tally_add(&tally, json_words_at(entry, "status"), json_text_at(entry, "mistake"));
    }
    return tally;
}

const char *phrase_tally(Arena *arena, const Tally *tally) {
    Buf text = {.arena = arena};
    buf_format(&text, "%zu submission%s", tally->all, tally->all == 1 ? "" : "s");
    const char *separator = ": ";
    for (size_t i = 0; i < TALLY_STATUSES; i++) {
        if (tally->counts[i] == 0)
            continue;
        bool is_error = strcmp(tally_statuses[i], ENTRY_ERROR) == 0;
        buf_format(&text, "%s%zu %s", separator, tally->counts[i], is_error ? "with an error" : tally_statuses[i]);
        separator = ", ";
    }
    return buf_str(&text).data;
}

void report_tally(Buf *page, const Tally *tally) {
    page_line(page, "%s", phrase_tally(page->arena, tally));
    for (size_t i = 0; i < MIN(tally->kinds.count, SHOWN_KINDS); i++)
        page_line(page, "%6zu  %s", tally->kinds.items[i].count, tally->kinds.items[i].mistake);
}

json_t *report_json_tally(const Tally *tally) {
    json_t *object = json_pack("{s:I}", "submissions", (json_int_t)tally->all);
    for (size_t i = 0; i < TALLY_STATUSES; i++)
        json_object_set_new(object, tally_statuses[i], json_integer((json_int_t)tally->counts[i]));
    json_t *kinds = json_array();
    for (const Kind *kind = tally->kinds.items; kind < tally->kinds.items + tally->kinds.count; kind++)
        json_array_append_new(kinds,
                              json_pack("{s:s, s:I}", "mistake", kind->mistake, "count", (json_int_t)kind->count));
    json_object_set_new(object, "mistakes", kinds);
    return object;
}
