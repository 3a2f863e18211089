/* mending.h: one `darn fix` or `darn locate`, from the first run of the tests to what there is to report. */
#pragma once

#include "model/model.h"
#include "repair/repair.h"
#include "suite/locations.h"
#include "suite/suite.h"

/* Told of each stage, and of the counts within it. `detail` may be NULL. */
typedef struct {
    void *self;
    void (*tell)(void *self, const char *stage, const char *detail);
} Listener;

typedef struct {
    SuiteSettings suite;
    const Parts *parts;
    Strings generators, locators; /* by name */
    GivenDiffs given;
    Strings corpus; /* folders */
    int64_t budget_ms;
    Level confidence;
    bool only_locates;
    bool wants_lesson; /* the model's explanation of a repair, for a learner */
    ModelSettings model;
    ModelWatch model_watch;
    Listener listener;
} MendingSettings;

typedef struct {
    Patch patch; /* against the files on disk */
    const char *generator, *summary;
    double prior;
    Level level;
    bool vouched;
    Verdict verdict;
    const char *refusal; /* why it is not the repair, though it passed; or NULL */
    const char *mistake; /* as in a Candidate */
    const char *alarm;   /* the same */
    Locations places;
} Proposal;

typedef struct {
    const char *language;
    size_t tests;       /* those that count */
    LIST(Test) failing; /* at the start */
    Diagnostics diagnostics;
    bool is_broken;

    const Proposal *repair;           /* confirmed; or NULL */
    const Proposal *partial;          /* otherwise the best there is; or NULL */
    const Proposal *rival;            /* the next best that passes and is not known to behave alike; or NULL */
    const Counterexample *difference; /* `old` is what the repair gives, and `new` the rival; or NULL */
    bool is_unsure; /* `partial` passes the tests, but lacks the confidence asked for; `rival` is then its rival */
    size_t tried, passed;
    bool out_of_time;
    bool may_go_further; /* at a lower confidence */

    Locations locations;     /* best first */
    const char *explanation; /* the model's, of the mistake; untrusted, or NULL */
    Transcript transcript;
    Strings notes;
    Str output; /* of the command, where there is nothing to repair */
} Mending;

/* False if there is nothing to repair, or no way to run the tests. An interrupt ends it early, with what it has. */
bool mending_run(Arena *arena, const MendingSettings *settings, Mending *out, Error *err);
