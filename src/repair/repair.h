/* repair.h: the one loop: locate, propose, judge, rank. It knows neither the language nor the way in. */
#pragma once

#include "parts/parts.h"

typedef struct {
    Trials trials;        /* no two have the same patch */
    Suspects suspects;    /* as last located, best first */
    const Trial *winner;  /* NULL if none was taken */
    const Trial *fittest; /* by the tests; NULL if none was judged */
    Trials finalists;     /* those that passed and were weighed against each other, best first */
    Reasoning reasoning;  /* zeroed unless the model was asked where the fault is */
    size_t judged;
    bool out_of_time;
} Findings;

/* The way in, which decides what is good enough and commits the winner. */
typedef struct {
    void *self;
    /* Takes the trial, or sets its `refusal`. False only on a failure that ends the search. */
    bool (*offer)(void *self, Arena *arena, Trial *trial, Error *err);
    /* Told of each batch that was judged; may be NULL. */
    void (*watch)(void *self, const Findings *findings);
    /* A dear check on a patch that passed, before it counts as a rival. It may set a `refusal`, and may be NULL. */
    bool (*vet)(void *self, Trial *trial, Error *err);
} Taker;

/* How eagerly to judge, and when to settle. */
typedef struct Ledger Ledger;
typedef struct {
    double first_floor;
    double (*last_floor)(const Ledger *ledger); /* NULL if there is only one round */
    /* How many of the trials that wait to judge next; 0 to go on to the next generator. */
    size_t (*next_batch)(Ledger *ledger);
    /* Offers what is ready, after a batch or else after a generator's turn; with `is_last` there will be no more. */
    bool (*after_batch)(Ledger *ledger, Error *err);
    bool (*after_turn)(Ledger *ledger, bool is_last, Error *err);
    /* Whether a model could add nothing, though no patch was taken; may be NULL. */
    bool (*is_content)(const Ledger *ledger);
    /* The patches that passed, best first. */
    bool (*rank)(Ledger *ledger, Trials *out, Error *err);
} Pace;

/* For a paused program: one round, which ends as soon as a patch is sure. It leaves the trials best first. */
extern const Pace pace_first_sure;
/* For tests: ever deeper rounds, which go on a little after the first patch that passes, for its rivals. */
extern const Pace pace_gather;
/* For locating: the same, but it gives up sooner. */
extern const Pace pace_glance;

typedef struct {
    const Task *task;
    Locators locators;
    Generators generators; /* in a round, each runs only if those before it gave nothing that was taken */
    Judge judge;
    Taker taker;
    int64_t deadline; /* by clock_now_ms */
    const Pace *pace;
    Map favour;        /* from a family to a double: how many times sooner its patches are tried. It ranks nothing */
    Level confidence;  /* for a pace that gathers: no patch below this is offered */
    bool only_locates; /* the model is asked where the fault is, and for nothing else */
} Search;

/* False if the judge or the taker failed; `out` then holds what was found until then. A locator or generator that
 * fails only leaves a note. */
bool repair_search(Arena *arena, const Search *search, Findings *out, Error *err);
