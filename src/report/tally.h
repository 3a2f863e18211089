/* tally.h: a class in numbers: how many have each status, and its mistakes by kind. */
#pragma once

#include "base/json.h"

enum { TALLY_STATUSES = 4 };
extern const char *const tally_statuses[TALLY_STATUSES];

typedef struct {
    const char *mistake;
    size_t count;
} Kind;

/* Start one as `Tally tally = {.arena = arena}`. */
typedef struct {
    Arena *arena;
    size_t all, counts[TALLY_STATUSES];
    LIST(Kind) kinds; /* the commonest first */
} Tally;

/* `mistake` may be NULL. A repair that undoes several counts for each. */
void tally_add(Tally *tally, const char *status, const char *mistake);
Tally tally_of(Arena *arena, const json_t *entries);

/* As in "12 submissions: 3 passing, 9 repaired". */
const char *phrase_tally(Arena *arena, const Tally *tally);
void report_tally(Buf *page, const Tally *tally);
json_t *report_json_tally(const Tally *tally);
