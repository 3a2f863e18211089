/* runner.h: a way to run a project's tests on patches. Each core has a worker of its own, in a lane of its own. */
#pragma once

#include "base/seclusion.h"
#include "parts/facts.h"
#include "source/patch.h"
#include "source/shelf.h"

typedef struct Lane Lane;

/* How the user runs the tests. */
typedef struct {
    const Project *project;
    const char *folder;         /* where the user is, from the root */
    const char *const *command; /* ends with NULL */
    const char *build;          /* a shell command, or NULL */
    const char *cases;          /* a folder of inputs and outputs, or NULL */
    const char *results;        /* a glob for reports in JUnit's XML, or NULL */
    Strings sources;            /* what may be patched, in the language being tried */
    SourceTexts extras;         /* files that only the copies of the project have */
    const char *runtimes;
    int64_t test_ms;  /* the longest that one test may take; 0 to judge by the others */
    int64_t whole_ms; /* the same for a build, or for all the tests at once */
    int64_t deadline; /* of the search, by clock_now_ms */
    uint64_t seed;
    const Seclusion *seclusion; /* if the code is not trusted, what it may see beside its tools; otherwise NULL */
} TestPlan;

typedef enum {
    TEST_NOT_RUN,
    TEST_PASSED,
    TEST_SKIPPED,
    TEST_FAILED,
    TEST_CRASHED,
    TEST_HUNG,
    TEST_FLOODED, /* it printed too much */
    TEST_GREEDY,  /* it took too much memory */
    TEST_FORKED,  /* it made too many processes */
    TEST_STATUS_COUNT
} TestStatus;
extern const char *const test_status_names[TEST_STATUS_COUNT];

typedef struct {
    TestStatus status;
    double closeness; /* from 0 to 1: how near a failure came to passing, beside other runs of that test */
} TestResult;

typedef struct {
    const char *file;
    long line;
} Place;

typedef struct {
    const char *name;
    const char *detail; /* how it fails, or NULL */
    Frame call, stop;   /* as in FailingTest */
    TestResult result;
    double ms;
    Indexes covered; /* of the survey's places */
    Indexes earlier; /* those that its process ran before it */
    size_t rank;     /* among the failing ones */
    bool is_flaky;
    bool is_steady;     /* it has been run again and again, with one result */
    bool is_slow;       /* beside a test that fails, so it too waits until the others pass */
    bool is_last_check; /* it is dear, and worth running only once all the others pass */
} Test;

/* The tests, run on the code as it is. */
typedef struct {
    LIST(Test) tests;
    LIST(Place) places; /* at least the lines that failing tests ran; none if that is not known */
    Map place_indexes;
    Evidence evidence;            /* but for its sources and its spectrum */
    bool is_broken;               /* the code cannot be built or loaded, so the tests are not known yet */
    size_t tests_seen;            /* by another runner, where this one cannot tell them apart */
    bool is_doubted;              /* that runner saw one of them fail */
    bool has_no_tests;            /* the command is known to have found none */
    bool needs_order;             /* a test's result depends on those before it */
    const char *unfit;            /* why this runner cannot serve, or NULL */
    const char *trouble, *remedy; /* why no runner can, and what the user could do; either may be NULL */
    Strings notes;                /* for the user */
    Str output;                   /* the end of what was printed, for when something is amiss */
} Survey;

/* Patches are known by their positions among those last loaded, counted from 1. */
enum { UNPATCHED = 0 };

typedef struct {
    bool is_loaded;
    bool is_crowded; /* it was not, but the fault may be another patch's */
    Place error;     /* otherwise the first place that was refused, if that is known */
} Loading;

typedef struct {
    size_t variant;
    Indexes tests;
    size_t tolerance;    /* it stops after this many failures, or at a hang */
    double patience;     /* multiplies the time limits */
    bool is_rough;       /* it may follow other jobs in one process */
    TestResult *results; /* zeroed, one for each test, for the runner to fill */
} Job;

/* One run of a program on an input of ours. */
typedef struct {
    size_t variant;
    Str input;
    int64_t limit_ms;
    double patience; /* for a runner that limits steps too; 0 for no such limit */
    Survey *survey;  /* to trace it: gets its places, and the evidence of a crash */
} Feeding;

typedef struct {
    TestStatus status; /* TEST_PASSED if it exited with 0, whatever it printed */
    const char *detail;
    Str output;
    Indexes covered;
} Fed;

/* What each variant, the unpatched one first, gives for a generated input. */
typedef struct {
    const char *input;
    const char **outcomes;
    bool *is_mishap; /* it crashed or hung, or gave a kind of result that no test has seen */
} Probe;
typedef LIST(Probe) Probes;

typedef struct Runner Runner;
typedef struct {
    const TestPlan *plan;
    Lane *lane;
    const Survey *survey; /* filled in once the first worker has made it */
    void *shared;         /* the runner's own, the same for all its workers, and only read after the survey */
} Bench;

/* A worker is used by one thread at a time. Each function is false only if the worker can do no more. */
struct Runner {
    const char *name;
    size_t most_loaded;
    int64_t start_ms;       /* what the user's own command may need before it does what a warm worker is timed on */
    double second_patience; /* where its first limits are tight, the patience for a second try; or 0 */
    bool runs_all_at_once;  /* a few tests take as long as all */
    bool alters_code;       /* its survey is of code that it changed, so the plain command has the last word */
    /* What its workers share; NULL if it cannot serve the plan. */
    void *(*begin)(Arena *arena, const TestPlan *plan);
    /* It should not wait for anything slow. */
    bool (*open)(Arena *arena, const Bench *bench, void **worker, Error *err);
    void (*close)(void *worker);

    /* With --cases it lists no tests, and only gets ready to feed. */
    bool (*survey)(void *worker, Arena *arena, Survey *out, Error *err);
    /* How long a patch takes to try, beside the quickest kind. Only those that cost 1 are loaded together. */
    double (*cost)(Shelf *shelf, const Patch *patch);
    bool (*load)(void *worker, Arena *arena, const Patch *const *patches, size_t count, Loading *out, Error *err);
    bool (*run)(void *worker, Arena *arena, Job *jobs, size_t count, Error *err);
    bool (*feed)(void *worker, Arena *arena, const Feeding *feeding, Fed *out, Error *err);

    /* The rest may be NULL. This one tries the loaded patches on inputs like those of some tests. */
    bool (*explore)(void *worker, Arena *arena, const Indexes *tests, size_t loaded, Probes *out, Error *err);
    /* What the language's compiler knows of a source's types; or NULL, and then perhaps why not, for the user. */
    bool (*describe)(void *worker, Arena *arena, const char *file, const Facts **out, const char **why_not, Error *err);
    /* Inputs like those of the cases, where the language knows their form better than as words. */
    bool (*vary)(void *worker, Arena *arena, const StrList *inputs, size_t count, StrList *out, Error *err);
    /* Variables under which a clean build and run complain of undefined behaviour; and one such complaint from their
     * output, taken off it, in words that do not depend on line numbers. */
    Strings (*strict_environment)(Arena *arena, const TestPlan *plan);
    const char *(*next_complaint)(Arena *arena, Str *output);
    /* How many tests the output of the user's command says were run to their end; -1 if it would not say. A test that
     * ends the process with 0 shows only by this. */
    long (*count_tests)(const TestPlan *plan, Str output);
};

/* The position of a line among the survey's places, where it is added if need be. */
size_t survey_place(Arena *arena, Survey *survey, const char *file, long line);

bool test_fails(TestStatus status);
/* How a status is told to a person: "fails", "does not end". */
const char *test_status_phrase(TestStatus status);
/* How long a test may take on a patch. */
int64_t test_limit_ms(const Survey *survey, size_t test, double patience);
/* How long a test that seems to hang is given to end, beside the slowest that did. */
int64_t test_hang_ms(const TestPlan *plan, double slowest_ms, int64_t least_ms);
/* Whether a job has seen enough, after its first `done` tests. */
bool job_is_over(const Job *job, size_t done);
