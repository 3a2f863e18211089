/* parts.h: the parts of the repair loop, each a small table of functions. What they make lives in the arena passed. */
#pragma once

#include "parts/candidate.h"
#include "parts/evidence.h"
#include "parts/given_diff.h"
#include "parts/language.h"
#include "source/project.h"

#include <stdint.h>

/* One failure to repair. */
typedef struct {
    const Project *project;
    const Language *language;
    const Evidence *evidence;
    GivenDiffs given;
    Strings *notes; /* a part that has to pass something over says so here, for the user */
} Task;

typedef struct {
    const char *file;
    Span span;
    double score;       /* from 0 to 1 */
    const Frame *frame; /* the values seen there, or NULL */
} Suspect;
typedef LIST(Suspect) Suspects;

typedef struct {
    const char *name;
    unsigned needs; /* a set of EvidenceField */
    bool (*locate)(Arena *arena, const Task *task, Suspects *out, Error *err);
} Locator;
typedef LIST(const Locator *) Locators;

typedef struct {
    const char *name;
    unsigned needs;
    /* The suspects come best first, and all may be patched. */
    bool (*propose)(Arena *arena, const Task *task, const Suspects *suspects, Candidates *out, Error *err);
} Generator;
typedef LIST(const Generator *) Generators;

typedef struct {
    const Candidate *candidates;
    Verdict *verdicts; /* zeroed, one for each candidate, for the judge to fill */
    size_t count;
    int64_t deadline; /* by clock_now_ms */
} Batch;

typedef struct {
    void *self;
    size_t batch_size; /* the most that it wants at once */
    /* False only if it can judge no more: a bad candidate is a verdict. */
    bool (*judge)(void *self, Arena *arena, const Batch *batch, Error *err);
} Judge;

/* The parts that a build of darn has. */
typedef struct {
    Languages languages;
    Locators locators;
    Generators generators; /* cheapest first */
} Parts;
