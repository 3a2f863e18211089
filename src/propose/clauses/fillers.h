/* fillers.h: the variables and constants that could stand in a place, each with the chance that it is the one. */
#pragma once

#include "propose/clauses/site.h"

typedef struct {
    Str text;
    Sort *sort; /* or NULL */
    double weight;
    int grip;
    const Node *renamed; /* a `_`, or a name that begins with one, that must get this name too; or NULL */
    size_t known_from;   /* the offset from which the clause has it */
} Filler;
typedef LIST(Filler) Fillers;

typedef struct {
    Sort *sort;    /* what it should be like; or NULL */
    SortKind kind; /* else its kind, if that is known */
    Sort *item;    /* else a list of these */
    size_t before; /* the offset by which the clause should have mentioned it; SIZE_MAX for anywhere */
    Str other_than;
} Wanted;

/* Their weights add up to 1, or to less if none fits well. */
Fillers variables_for(const ClauseSite *site, Wanted wanted);
Fillers constants_for(const ClauseSite *site, Sort *sort);
/* The lists of variables that the clause spells out, as `[A, B, C]`. */
Fillers lists_for(const ClauseSite *site);
Fillers numbers_for(const ClauseSite *site);
void fillers_add(const ClauseSite *site, Fillers *fillers, const Fillers *more, double share);

/* Adds the edit that gives an unused variable the filler's name, if it needs one. */
void filler_rename(const ClauseSite *site, const Filler *filler, Edits *edits);
/* Proposes `text` in a node's place, where the text uses a filler. */
void propose_filled(const ClauseSite *site, const Node *node, Str text, const Filler *filler, double prior,
                    const char *summary);
