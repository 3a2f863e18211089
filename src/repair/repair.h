/* repair.h: the one loop: locate, propose, judge, rank. It knows neither the language nor the way in. */
#pragma once

#include "parts/parts.h"
#include "repair/trial.h"

/* The way in, which decides what is good enough and commits the winner. */
typedef struct {
    void *self;
    /* Takes the trial, or sets its `refusal`. False only on a failure that ends the search. */
    bool (*offer)(void *self, Arena *arena, Trial *trial, Error *err);
} Taker;

typedef struct {
    const Task *task;
    Locators locators;
    Generators generators; /* each runs only if those before it gave nothing that was taken */
    Judge judge;
    Taker taker;
    int64_t deadline; /* by clock_now_ms */
} Search;

typedef struct {
    Trials trials;       /* best first; no two have the same patch */
    const Trial *winner; /* NULL if none was taken */
    bool out_of_time;
} Findings;

/* False if the judge or the taker failed; `out` then holds what was found until then. A locator or generator that
 * fails only leaves a note. */
bool repair_search(Arena *arena, const Search *search, Findings *out, Error *err);
