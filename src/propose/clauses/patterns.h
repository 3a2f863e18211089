/* patterns.h: the rows of a language's ClauseIdioms, matched against terms and filled from a clause. */
#pragma once

#include "propose/clauses/fillers.h"

/* A pattern's text with all its holes filled. */
typedef struct {
    Str text;
    int grip;
    double prior;
    const char *summary;
    Edits renamings;   /* that its fillers need */
    size_t known_from; /* the offset from which the clause has all its inputs */
} Filling;
typedef LIST(Filling) Fillings;

/* All the ways to fill the rows that have no `from`, for a goal at `offset`. `share` multiplies their priors. */
Fillings patterns_fill(const ClauseSite *site, const Pattern *table, size_t offset, double share);
/* Proposes what each row that matches the node makes of it. */
void patterns_rewrite(const ClauseSite *site, const Pattern *table, const Node *node, double share);
