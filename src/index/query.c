#include "index/query.h"

/* Nearly every look-up is of a term that the query lacks, and in a sparse table that takes one step. */
enum { SLOTS_A_TERM = 16, FIRST_SLOTS = 1 << 13 };

static uint32_t *slot_of(const Query *query, Term term) {
    size_t mask = query->slot_count - 1;
    size_t slot = term & mask;
    while (query->slots[slot] && query->terms.items[query->slots[slot] - 1].term != term)
        slot = (slot + 1) & mask;
    return &query->slots[slot];
}

QueryTerm *query_find(const Query *query, Term term) {
    uint32_t position = query->slot_count ? *slot_of(query, term) : 0;
    return position ? &query->terms.items[position - 1] : NULL;
}

static void widen(Arena *arena, Query *query) {
    query->slot_count = MAX(query->slot_count * 2, FIRST_SLOTS);
    query->slots = ARENA_NEW(arena, uint32_t, query->slot_count);
    for (size_t i = 0; i < query->terms.count; i++)
        *slot_of(query, query->terms.items[i].term) = (uint32_t)i + 1;
}

QueryTerm *query_term(Arena *arena, Query *query, Term term, TermKind kind) {
    if (query->terms.count * SLOTS_A_TERM >= query->slot_count)
        widen(arena, query);
    uint32_t *slot = slot_of(query, term);
    if (!*slot) {
        LIST_PUSH(arena, &query->terms, (QueryTerm){.term = term, .kind = kind});
        *slot = (uint32_t)query->terms.count;
    }
    return &query->terms.items[*slot - 1];
}
