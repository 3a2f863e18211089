/* query.h: what to look for in the index. */
#pragma once

#include "index/index.h"
#include "parts/pins.h"

typedef struct {
    Term term;
    TermKind kind;
    double weight; /* about 1 for a word that is said once; for a name, also how surely it is meant as code */
    bool is_in_title;
    double rarity; /* from 0 to 1; the search sets it */
} QueryTerm;

typedef enum {
    SPOT_NAMED,   /* the report names the file, and perhaps a function */
    SPOT_FRAME,   /* it is on a stack in the report */
    SPOT_POINTED, /* the report gives the line, or its example crashes there */
    SPOT_COVERED, /* the example ran it */
} SpotKind;

typedef struct {
    SpotKind kind;
    const Entry *entry;
    const Element *element; /* NULL for the file as a whole */
    long line;              /* or 0 */
    double weight;          /* from 0 to 1 */
} QuerySpot;

typedef struct {
    LIST(QueryTerm) terms; /* each once */
    LIST(QuerySpot) spots;
    unsigned hazards; /* a set of Hazard */
    Pins pins;        /* if there are any, nothing else is ranked */

    /* A table from a term to its position, plus 1. */
    uint32_t *slots;
    size_t slot_count;
} Query;

/* The term's own, which is added with no weight if it is new. It is good until the next call. */
QueryTerm *query_term(Arena *arena, Query *query, Term term, TermKind kind);
/* NULL if it has no such term. */
QueryTerm *query_find(const Query *query, Term term);
