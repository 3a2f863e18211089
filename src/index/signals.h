/* signals.h: the measures of how an element or a file bears on a query. Each is from 0 to about 1. */
#pragma once

#include "index/query.h"

typedef enum {
    SIGNAL_WORDS,       /* it has the query's words, by BM25 */
    SIGNAL_TITLE,       /* the same, for those of the title */
    SIGNAL_CODE_WORDS,  /* the same as the first, without its comments */
    SIGNAL_PAIRS,       /* it has them in the same order */
    SIGNAL_MESSAGE,     /* one of its strings has three in a row */
    SIGNAL_IDENTIFIERS, /* it uses names that the query has */
    SIGNAL_QUOTED,      /* the query has lines of it */
    SIGNAL_NAME_WORDS,  /* its name or path is made of the query's words */
    SIGNAL_NAME_TITLE,  /* the same, for those of the title */
    SIGNAL_NAMED,       /* the query has its very name or path */
    SIGNAL_OWNER_NAMED, /* or that of its class */
    SIGNAL_OWNER_WORDS, /* the name of its class is made of the query's words */
    SIGNAL_HAZARD,      /* it can fail in the way that the query names */
    SIGNAL_FRAME,
    SIGNAL_POINTED, /* the query gives a line of it, or its example crashes there */
    SIGNAL_COVERED,
    SIGNAL_CALLED,   /* by elements that the other signals favour */
    SIGNAL_REACHED,  /* by calls from what the query names */
    SIGNAL_IMPORTED, /* by many files */
    SIGNAL_SIZE,
    SIGNAL_ASIDE, /* an element that is no function; a file that is vendored, generated, an example or a tool */
    SIGNAL_COUNT
} Signal;

typedef struct {
    float of[SIGNAL_COUNT];
} Signals;

typedef struct {
    const Index *index;
    Query *query;
    Signals *elements; /* by number */
    Signals *files;    /* by position in the index */
} Measures;

Signals *signals_of(const Measures *measures, const Entry *entry, const Element *element);

/* Each of these fills in some of the signals. */
void measure_matches(Arena *arena, const Measures *measures);
void measure_names(Arena *arena, const Measures *measures);
void measure_standing(const Measures *measures);
void measure_imports(Arena *arena, const Measures *measures);
/* `chances` has one for each element, by number. */
void measure_calls(Arena *arena, const Measures *measures, const double *chances);

/* Divides a signal by its highest value, or by `least` if that is more: the best of poor matches is still poor. */
void signals_scale(Signals *all, size_t count, Signal signal, double least);
