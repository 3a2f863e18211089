/* parts.h: the parts of the repair loop, each a small table of functions. What they make lives in the arena passed. */
#pragma once

#include "parts/evidence.h"
#include "parts/given_diff.h"
#include "parts/language.h"
#include "parts/trial.h"
#include "source/shelf.h"

#include <stdint.h>

typedef struct Model Model;

typedef struct {
    const char *file;
    Span span;
    double score;       /* from 0 to 1 */
    const Frame *frame; /* the values seen there, or NULL */
    long line;          /* the likeliest of its lines; 0 for the first */
    const char *reason; /* for a person; may be NULL */
} Suspect;
typedef LIST(Suspect) Suspects;

/* What a user says is wrong. It lasts over all the searches that it leads to. */
typedef struct {
    const char *text;      /* untrusted */
    Suspects suspects;     /* they have lines, and no spans */
    bool has_only_a_crash; /* the one failing test says nothing of what is wanted */
    Candidates for_crash;  /* what live repair suggests for it */
    bool has_ballot;
    Candidates ballot; /* a model's patches, each with a prior by its votes */
} BugReport;

/* One failure to repair. */
typedef struct {
    const Project *project;
    const Language *language;
    const Evidence *evidence;
    Shelf *shelf;
    Typing typing;
    GivenDiffs given;
    Strings corpus;       /* the paths of further sources of ingredients */
    const TestPlan *plan; /* NULL for a live crash */
    const char *store;    /* the folder that may have a trained model; or NULL */
    Model *model;         /* or NULL */
    Strings *notes;       /* a part that has to pass something over says so here, for the user */
    BugReport *report;    /* or NULL */
    Suspects pinned;      /* the statements that --at names; if there are any, no other is suspected */
} Task;

typedef struct {
    Suspects suspects;
    const char *explanation; /* untrusted; or NULL */
} Reasoning;

typedef struct {
    const char *name;
    const char *group; /* another name that selects it, or NULL */
    unsigned needs;    /* a set of EvidenceField */
    bool needs_trials; /* it goes by how patches fared */
    double weight;     /* beside the other locators */
    /* `trials` are all that were proposed so far. */
    bool (*locate)(Arena *arena, const Task *task, const Trials *trials, Suspects *out, Error *err);
    /* In place of that, for one that asks the model. It is called once, with what the others suspect. */
    void (*reason)(Arena *arena, const Task *task, const Suspects *others, Reasoning *out);
} Locator;
typedef LIST(const Locator *) Locators;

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
    /* These two may be NULL. The first says how long a candidate takes, as a multiple of the quickest. The second runs
     * patches that passed against each other, and adds to their verdicts. */
    double (*cost)(void *self, const Candidate *candidate);
    bool (*examine)(void *self, Arena *arena, const Trials *passed, Error *err);
    /* How a patch failed, where it can say more than the verdict does. The function and its result may be NULL. */
    const char *(*account)(void *self, Arena *arena, const Trial *trial);
} Judge;

/* A search goes in rounds, each of which accepts less promising candidates than the last. */
typedef struct {
    Suspects suspects;    /* best first, and all may be patched */
    const Trials *trials; /* all that were proposed so far */
    double floor;         /* the least promise that is wanted now */
    void **memory;        /* the generator's own, from round to round; NULL at first */
    bool is_alone;        /* it is the only generator that was asked for */

    /* A generator that asks the model has turn after turn, until it says that it is done. */
    Trials last; /* what it proposed in its last turn, judged */
    const Judge *judge;
    bool *is_done;
} Round;

typedef struct {
    const char *name;
    unsigned needs;
    bool (*propose)(Arena *arena, const Task *task, const Round *round, Candidates *out, Error *err);
    bool asks_model;              /* so it runs only when the others are not sure */
    void (*finish)(void *memory); /* after the last turn of such a one; may be NULL */
    bool only_by_name;            /* it runs only if --generators names it */
} Generator;
typedef LIST(const Generator *) Generators;

/* The parts that a build of darn has. */
typedef struct {
    Languages languages;
    Locators locators;
    Generators generators; /* cheapest first */
} Parts;

/* Those with these names, in the build's order. */
Generators parts_generators(Arena *arena, const Parts *parts, const Strings *names);
Locators parts_locators(Arena *arena, const Parts *parts, const Strings *names);

bool task_is_live(const Task *task);
/* Whether all that is known is that an example in a report crashes. */
bool task_has_only_a_crash(const Task *task);
/* Adds a note for the user, unless it is there already. */
void task_note(Arena *arena, const Task *task, const char *text);
