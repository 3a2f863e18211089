/* ranking.h: files, and the elements in them, by how likely each is to hold the fault. */
#pragma once

#include "index/query.h"

typedef struct {
    const Entry *entry;
    const Element *element;  /* NULL for a file */
    double score;            /* from 0 to 1 */
    const char *reason;      /* for a person */
    const char *explanation; /* a model's, and untrusted; or NULL */
} Lead;
typedef LIST(Lead) Leads;

/* Both are best first, and the best element of each file has that file's score. */
typedef struct {
    Leads files, elements;
} Ranking;

/* Empty if nothing bears on the query. False if one of its pins means nothing. */
bool ranking_of(Arena *arena, const Index *index, Query *query, Ranking *out, Error *err);

/* The position of a file, which is added at the end, with its elements, if nothing spoke for it. */
size_t ranking_admit(Arena *arena, Ranking *ranking, const Entry *entry);

/* Puts those at the positions in `first` ahead of the rest, in that order. The scores stay with the positions. */
void ranking_promote_files(Arena *arena, Ranking *ranking, const Indexes *first);
void ranking_promote_elements(Arena *arena, Ranking *ranking, const Indexes *first);
