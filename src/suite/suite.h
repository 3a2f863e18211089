/* suite.h: a project's tests, as evidence and as a judge. */
#pragma once

#include "harness/lane.h"
#include "parts/parts.h"
#include "suite/cases.h"

typedef struct {
    TestPlan plan;       /* but for its sources */
    const char *compare; /* see Comparison */
    bool has_network;
    int64_t memory_bytes;
    size_t jobs;
} SuiteSettings;

/* One core's lane and worker. */
typedef struct {
    Lane *lane;
    void *worker;
    Arena arena;
    Map comparisons; /* what the user's --compare said */
} Station;

/* It must stay where it is once opened. */
typedef struct {
    Arena *arena;
    Strings *notes;
    SuiteSettings settings;
    Workspace workspace;
    Cases cases;

    const Language *language;
    const Runner *runner;
    void *shared;
    LIST(Station) stations;
    Shelf shelf;

    Survey survey;
    Indexes failing; /* those to repair, the most telling first */
    Map reaches;     /* see reach.h */
    Map facts;       /* by file */
    size_t restarts; /* of workers that one patch brought down */
    size_t tried;    /* patches that have been run */

    Trials examined; /* the last that were run against each other, and how that went */
    Probes probes;
} Suite;

/* Makes the scratch folder and reads the cases. Close the suite whether or not this succeeds. */
bool suite_open(Arena *arena, const SuiteSettings *settings, Strings *notes, Suite *out, Error *err);
void suite_close(Suite *suite);

/* Finds the quickest runner that serves, and runs the tests on the texts that are in force. It may be called again
 * after those have changed. */
bool suite_survey(Suite *suite, const Languages *languages, Error *err);
/* What the survey says of the failure, for the locators and the generators. */
Evidence suite_evidence(Suite *suite);
Typing suite_typing(Suite *suite);
Judge suite_judge(Suite *suite);

/* The rest is for the files of this folder. */
void suite_note(const Suite *suite, const char *format, ...) PRINTF_LIKE(2);
/* Ends a station's worker, if it has one, and starts another on a new lane. */
bool station_restart(Suite *suite, Station *station, Error *err);
void station_close(const Suite *suite, Station *station);
bool station_run(const Suite *suite, Station *station, Arena *arena, Job *jobs, size_t count, Error *err);
Job job_for(Arena *arena, size_t variant, Indexes tests, size_t tolerance, double patience);
/* Whether it counts: it is not flaky, skipped or a last check. */
bool test_counts(const Test *test);
/* Whether every patch that helps is run on it. */
bool test_is_routine(const Survey *survey, size_t test);
bool suite_has_flaky(const Suite *suite);
Indexes suite_all_tests(const Suite *suite, Arena *arena);
