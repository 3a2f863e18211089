/* mending.h: one `darn fix` or `darn locate`, from the first run of the tests to what there is to report. */
#pragma once

#include "model/model.h"
#include "parts/listener.h"
#include "parts/pins.h"
#include "repair/backdrop.h"
#include "repair/repair.h"
#include "suite/locations.h"
#include "suite/suite.h"

/* A further check on a patch that passes the tests. `objection` is NULL if it has none. */
typedef struct {
    void *self;
    bool (*check)(void *self, const Patch *patch, const char **objection, Error *err);
} Veto;

typedef struct {
    SuiteSettings suite;
    const Parts *parts;
    Strings generators, locators; /* by name */
    GivenDiffs given;
    Strings corpus;    /* folders */
    const char *store; /* the folder that may have a trained model; or NULL */
    int64_t budget_ms;
    bool may_outlast_budget; /* so that the search has as long as the first run of the tests took */
    int64_t slow_ms; /* to confirm a patch with which a test still does not end in time; 0 for as long as any other */
    Level confidence;
    bool only_locates;
    bool only_tests;   /* it ends once they have run */
    Map favour;        /* as in a Search */
    bool wants_lesson; /* the model's explanation of a repair, for a learner */
    ModelSettings model;
    ModelWatch model_watch;
    Listener listener;
    Pins pins;

    /* For a test that reproduces a bug report; otherwise zeroed. */
    BugReport *report;
    Model *opened_model; /* in place of `model` */
    Veto veto;
} MendingSettings;

typedef struct {
    Patch patch; /* against the files on disk */
    const char *generator, *family, *summary;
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
    bool is_passing; /* which is why there is nothing to repair */

    const Proposal *repair;           /* confirmed; or NULL */
    const Proposal *partial;          /* otherwise the best there is; or NULL */
    const Proposal *rival;            /* the next best that passes and is not known to behave alike; or NULL */
    const Counterexample *difference; /* `old` is what the repair gives, and `new` the rival; or NULL */
    bool is_unsure; /* `partial` passes the tests, but lacks the confidence asked for; `rival` is then its rival */
    size_t tried, passed;
    bool out_of_time;
    bool may_go_further; /* at a lower confidence */

    /* After a bug report; otherwise zeroed. */
    const char *report_title;
    const char *checks;  /* what is known of the patch */
    bool is_unconfirmed; /* nothing shows that `repair`, or else `partial`, mends the bug */

    Locations locations;     /* best first */
    const char *explanation; /* the model's, of the mistake; untrusted, or NULL */
    Transcript transcript;
    Backdrop backdrop;
    Strings notes;
    Str output; /* of the command, where there is nothing to repair */
} Mending;

/* False if there is nothing to repair, or no way to run the tests. An interrupt ends it early, with what it has. */
bool mending_run(Arena *arena, const MendingSettings *settings, Mending *out, Error *err);
