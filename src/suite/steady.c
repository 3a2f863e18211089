#include "suite/steady.h"

#include <math.h>

enum { REPEATS = 6, FEW_REPEATS = 2, MOST_RECHECKED = 12, SMALL_SUITE_MS = 40, SLOW_TEST_MS = 300, PATIENCE = 20 };

bool steady_is_small(const Survey *survey) {
    double ms = 0;
    for (size_t i = 0; i < survey->tests.count; i++)
        ms += survey->tests.items[i].result.status > TEST_CRASHED ? 0 : survey->tests.items[i].ms;
    return ms < SMALL_SUITE_MS;
}

/* Adds to `changes`, for each test, the runs in which it did not do as in the survey. */
static bool repeat(Suite *suite, Indexes tests, size_t times, size_t *changes, Error *err) {
    Arena *arena = suite->arena;
    Job *jobs = ARENA_NEW(arena, Job, times);
    for (size_t i = 0; i < times; i++)
        jobs[i] = job_for(arena, UNPATCHED, tests, tests.count, PATIENCE);
    if (tests.count && !station_run(suite, &suite->stations.items[0], arena, jobs, times, err))
        return false;
    for (size_t i = 0; i < times * tests.count; i++) {
        TestStatus status = jobs[i / tests.count].results[i % tests.count].status;
        size_t test = tests.items[i % tests.count];
        changes[test] += status && test_fails(status) != test_fails(suite->survey.tests.items[test].result.status);
    }
    return true;
}

static Indexes tests_that_end(const Suite *suite) {
    Indexes tests = {0};
    for (size_t i = 0; i < suite->survey.tests.count; i++)
        if (test_is_routine(&suite->survey, i) && suite->survey.tests.items[i].result.status <= TEST_CRASHED)
            LIST_PUSH(suite->arena, &tests, i);
    return tests;
}

static void set_aside(Suite *suite, Test *test) {
    test->is_flaky = true;
    suite_note(suite, "%s is flaky, and was set aside", test->name);
}

/* A test that changed its result every time, and keeps it when all run in their order, depends on that order. */
static bool explain_change(Suite *suite, size_t index, bool is_every_time, Error *err) {
    size_t *changes = ARENA_NEW(suite->arena, size_t, suite->survey.tests.count);
    if (is_every_time && !repeat(suite, tests_that_end(suite), FEW_REPEATS, changes, err))
        return false;
    Test *test = &suite->survey.tests.items[index];
    if (!is_every_time || changes[index]) {
        set_aside(suite, test);
    } else {
        suite->survey.needs_order = true;
        suite_note(suite, "%s depends on the tests before it, so each patch runs them all", test->name);
    }
    return true;
}

static bool recheck(Suite *suite, Indexes tests, size_t index, bool *has_changed, Error *err) {
    Test *test = &suite->survey.tests.items[index];
    size_t *changes = ARENA_NEW(suite->arena, size_t, suite->survey.tests.count);
    size_t times = test->ms > SLOW_TEST_MS ? FEW_REPEATS : REPEATS;
    test->is_steady = true;
    if (!repeat(suite, tests, times, changes, err))
        return false;
    *has_changed = changes[index] > 0;
    return !*has_changed || explain_change(suite, index, changes[index] == times, err);
}

static bool recheck_all(Suite *suite, size_t times, Error *err) {
    size_t *changes = ARENA_NEW(suite->arena, size_t, suite->survey.tests.count);
    Indexes tests = tests_that_end(suite);
    if (!repeat(suite, tests, times, changes, err))
        return false;
    for (size_t i = 0; i < tests.count; i++) {
        Test *test = &suite->survey.tests.items[tests.items[i]];
        test->is_steady = true;
        if (changes[tests.items[i]])
            set_aside(suite, test);
    }
    return true;
}

static bool recheck_failing(Suite *suite, Error *err) {
    Indexes tests = tests_that_end(suite);
    for (size_t i = 0, done = 0; i < tests.count && done < MOST_RECHECKED && !suite->survey.needs_order; i++) {
        const Test *test = &suite->survey.tests.items[tests.items[i]];
        if (!test_fails(test->result.status))
            continue;
        done++;
        if (!recheck(suite, (Indexes){&tests.items[i], 1, 1}, tests.items[i], &(bool){false}, err))
            return false;
    }
    return true;
}

typedef struct {
    size_t index;
    size_t namesakes; /* quicker failing tests with the same coverage */
    const Test *test;
} Failure;

static int quickest_first(const void *left, const void *right) {
    const Failure *a = left;
    const Failure *b = right;
    bool a_hangs = a->test->result.status > TEST_CRASHED;
    bool b_hangs = b->test->result.status > TEST_CRASHED;
    if (a_hangs != b_hangs || a->namesakes != b->namesakes)
        return a_hangs != b_hangs ? a_hangs - b_hangs : ORDER(a->namesakes, b->namesakes);
    /* Times count only where they are far apart, so that the order is the same from run to run. */
    enum { NOTICED_MS = 20 };
    long slowness = a_hangs ? 0 : ORDER((long)a->test->ms / NOTICED_MS, (long)b->test->ms / NOTICED_MS);
    return slowness ? (int)slowness : ORDER(a->index, b->index);
}

/* Tests that fail in different code come first, since they may be failing for different faults. */
static void list_failing(Suite *suite) {
    Arena *arena = suite->arena;
    LIST(Failure) failures = {0};
    for (size_t i = 0; i < suite->survey.tests.count; i++) {
        const Test *test = &suite->survey.tests.items[i];
        if (test_is_routine(&suite->survey, i) && test_fails(test->result.status))
            LIST_PUSH(arena, &failures, (Failure){i, 0, test});
    }
    LIST_SORT(&failures, quickest_first);
    Map seen = {0};
    for (size_t i = 0; i < failures.count; i++) {
        const Indexes *covered = &failures.items[i].test->covered;
        void **slot = map_slot(arena, &seen, (Str){(const char *)covered->items, covered->count * sizeof(size_t)});
        failures.items[i].namesakes = *slot ? ((const Failure *)*slot)->namesakes + 1 : 0;
        *slot = &failures.items[i];
    }
    LIST_SORT(&failures, quickest_first);
    suite->failing = (Indexes){0};
    for (size_t i = 0; i < failures.count; i++) {
        LIST_PUSH(arena, &suite->failing, failures.items[i].index);
        suite->survey.tests.items[failures.items[i].index].rank = i;
    }
}

bool steady_recheck(Suite *suite, const Indexes *tests, size_t test, bool *is_to_blame, Error *err) {
    Indexes up_to_it = {0};
    for (size_t i = 0; i < tests->count && tests->items[i] <= test; i++)
        if (suite->survey.tests.items[tests->items[i]].result.status <= TEST_CRASHED)
            LIST_PUSH(suite->arena, &up_to_it, tests->items[i]);
    bool needed_order = suite->survey.needs_order;
    if (!suite->runner->load(suite->stations.items[0].worker, suite->arena, NULL, 0, NULL, err) ||
        !recheck(suite, up_to_it, test, is_to_blame, err))
        return false;
    if (suite->survey.needs_order && !needed_order) /* the slow tests are now run on every patch too */
        list_failing(suite);
    return true;
}

static void mark_slow(const Suite *suite) {
    enum { LEAST_SLOW_MS = 100, SLOW_FACTOR = 20 };
    const Survey *survey = &suite->survey;
    double quickest = INFINITY;
    for (const Test *test = survey->tests.items; test < survey->tests.items + survey->tests.count; test++)
        if (test_counts(test) && test_fails(test->result.status) && test->result.status <= TEST_CRASHED)
            quickest = MIN(quickest, test->ms);
    for (Test *test = survey->tests.items; test < survey->tests.items + survey->tests.count; test++)
        test->is_slow = test->result.status <= TEST_CRASHED && test->ms > MAX(quickest * SLOW_FACTOR, LEAST_SLOW_MS);
}

bool steady_sort_out(Suite *suite, Error *err) {
    Survey *survey = &suite->survey;
    mark_slow(suite);
    for (size_t i = 0; i < survey->tests.count; i++)
        if (survey->tests.items[i].is_flaky)
            set_aside(suite, &survey->tests.items[i]);
    list_failing(suite);
    if (survey->is_broken || suite->failing.count == 0)
        return true;
    if (!suite->runner->load(suite->stations.items[0].worker, suite->arena, NULL, 0, NULL, err))
        return false;
    bool is_all_at_once = suite->runner->runs_all_at_once && !suite->cases.count;
    bool is_quick = survey->tests.items[0].ms < SLOW_TEST_MS;
    if (!is_all_at_once && !recheck_failing(suite, err))
        return false;
    if ((is_all_at_once || steady_is_small(survey)) && !recheck_all(suite, is_quick ? REPEATS / 2 : FEW_REPEATS, err))
        return false;
    mark_slow(suite); /* the quick failure may have been a flaky one */
    list_failing(suite);
    return true;
}
