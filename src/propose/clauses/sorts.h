/* sorts.h: what kind of thing each term is. Prolog declares no types, but terms that meet in an argument, or in a
 * unification, are of one sort. */
#pragma once

#include "source/tree.h"

typedef enum { SORT_UNKNOWN, SORT_NUMBER, SORT_LIST, SORT_SYMBOL, SORT_MIXED } SortKind;

typedef struct Sort Sort;
struct Sort {
    Sort *merged; /* into another; NULL for a root */
    SortKind kind;
    Sort *item;   /* of a list, or NULL */
    Nodes values; /* its different constants and constructors, as the program has them */
};

struct Program;
void sorts_infer(struct Program *program);

/* NULL for NULL. */
Sort *sort_root(Sort *sort);
/* The chance, beside 1 for the same sort, that a term of one can stand for a term of the other. Either may be NULL. */
double sort_fit(Sort *a, Sort *b);
double sort_fits_kind(Sort *sort, SortKind kind);
Sort *sort_item(Sort *list);
