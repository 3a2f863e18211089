/* lines.h: the lines of the best elements, by what they share with the query. */
#pragma once

#include "index/ranking.h"

typedef struct {
    const Lead *lead;
    const SourceFile *source; /* it has no tree */
    long line;
    double score; /* the best line of each element has that element's */
} LineLead;
typedef LIST(LineLead) LineLeads;

/* Best first. The elements must have been ranked for this query. */
LineLeads lines_ranked(Arena *arena, const Project *project, const Query *query, const Leads *elements);
