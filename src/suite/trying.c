/* Most patches fail the first failing test that they meet. So all are screened on a few of those, only the ones that
 * help go on to the tests that reach their edit, and only those that pass go on to the last checks. */
#include "suite/trying.h"

#include "suite/steady.h"

#include <limits.h>
#include <string.h>

enum { SCREENED_TESTS = 3, SCREENED_IF_UNLIKELY = 1, TOLERATED_FAILURES = 12, TOLERATED_BREAKS = 3 };
enum { PATIENCE_FOR_HELPERS = 2, PATIENCE_FOR_HOPEFULS = 30 };
/* Below this promise a patch is of interest only if it makes a test pass. */
static const double LEAST_PROMISE_OF_A_STEP = 3e-4;
/* What coming nearer to passing, or going further from it, is worth beside passing. */
static const double NEARER = 0.3;
static const double FURTHER = -0.05;
static const double GAIN_OF_LOADING = 0.3;
static const double GAIN_OF_A_LATER_ERROR = 0.1;

typedef struct {
    const Suite *suite;
    Station *station;
    Arena *arena;
    Attempt *const *attempts;
    LIST(Job) jobs;
} Stage;

static const Test *test_at(const Suite *suite, size_t index) {
    return &suite->survey.tests.items[index];
}

static bool hangs(const Test *test) {
    return test->result.status > TEST_CRASHED;
}

static bool is_reached(const Attempt *attempt, size_t test) {
    return !attempt->reach || attempt->reach[test];
}

/* A hang ends a job. So tests that hung come last, and are left out where the patch cannot change them. */
Indexes trying_tests(const Suite *suite, Arena *arena, const Attempt *attempt) {
    bool is_in_order = suite->survey.needs_order;
    bool wants_all = is_in_order || steady_is_small(&suite->survey);
    Indexes tests = {0};
    for (size_t i = 0; i < suite->survey.tests.count; i++) {
        const Test *test = test_at(suite, i);
        bool matters = wants_all || is_reached(attempt, i) || test_fails(test->result.status);
        if (test_is_routine(&suite->survey, i) && matters && (is_in_order || !hangs(test)))
            LIST_PUSH(arena, &tests, i);
    }
    for (size_t i = 0; i < suite->survey.tests.count && !is_in_order; i++)
        if (test_is_routine(&suite->survey, i) && hangs(test_at(suite, i)) && (is_reached(attempt, i) || !tests.count))
            LIST_PUSH(arena, &tests, i);
    return tests;
}

static uint64_t bit_of(const Suite *suite, size_t test) {
    return (uint64_t)1 << (test_at(suite, test)->rank % (sizeof(uint64_t) * CHAR_BIT));
}

/* Whether it is worth knowing that a patch comes nearer to passing. One that adds to a helper nearly always does. */
static bool may_be_a_step(const Candidate *candidate) {
    return candidate_promise(candidate) >= LEAST_PROMISE_OF_A_STEP && !candidate->inherited;
}

static double screening_patience(const Suite *suite, const Candidate *candidate) {
    return candidate->needs_patience || candidate->is_guess ? MAX(suite->runner->second_patience, 1) : 1;
}

static Job screening_job(const Stage *stage, size_t variant) {
    const Suite *suite = stage->suite;
    const Attempt *attempt = stage->attempts[variant - 1];
    const TestScore *inherited = attempt->candidate->inherited;
    size_t most = may_be_a_step(attempt->candidate) ? SCREENED_TESTS : SCREENED_IF_UNLIKELY;
    Indexes tests = {0};
    for (size_t i = 0; i < suite->failing.count && tests.count < most; i++) {
        size_t test = suite->failing.items[i];
        bool is_mended = inherited && (inherited->fixed_set & bit_of(suite, test));
        if (!is_mended && is_reached(attempt, test) && !(tests.count && hangs(test_at(suite, test))))
            LIST_PUSH(stage->arena, &tests, test);
    }
    if (tests.count == 0)
        LIST_PUSH(stage->arena, &tests, suite->failing.items[0]);
    Job job = job_for(stage->arena, variant, tests, tests.count, screening_patience(suite, attempt->candidate));
    job.is_rough = !attempt->candidate->vouched;
    return job;
}

static double step_of(const Test *test, TestResult result) {
    double was = test->result.closeness;
    if (result.closeness > was)
        return NEARER * (result.closeness - was) / (1 - was);
    return result.closeness < was || result.status > test->result.status ? FURTHER : 0;
}

static TestScore score_of(const Suite *suite, const Job *job) {
    TestScore score = {.has_run = job->results[0].status != TEST_NOT_RUN};
    for (size_t i = 0; i < job->tests.count && job->results[i].status != TEST_NOT_RUN; i++) {
        const Test *test = test_at(suite, job->tests.items[i]);
        bool passes = job->results[i].status == TEST_PASSED;
        if (!passes && !score.failed_test) {
            score.failed_test = job->tests.items[i] + 1;
            score.is_stuck = job->results[i].status > TEST_CRASHED;
        }
        if (!test_fails(test->result.status)) {
            score.broken += !passes;
        } else if (passes) {
            score.fixed++;
            score.fixed_set |= bit_of(suite, job->tests.items[i]);
        } else {
            score.gain += step_of(test, job->results[i]);
        }
    }
    score.gain = (score.gain + (double)(score.fixed - score.broken)) / (double)suite->failing.count;
    return score;
}

static void note_reach(const Suite *suite, const Attempt *attempt, TestScore *score) {
    long reached = 0;
    for (size_t i = 0; i < suite->failing.count; i++) {
        if (is_reached(attempt, suite->failing.items[i])) {
            score->reached_set |= bit_of(suite, suite->failing.items[i]);
            reached++;
        }
    }
    score->is_whole_part = score->fixed && score->fixed >= reached && !score->broken;
}

/* A test that failed early says little of what it takes to pass, so a patch that seems to loop may only need longer. */
static bool is_cut_short(const Suite *suite, const Job *job) {
    return job->patience < suite->runner->second_patience && job->results[0].status == TEST_HUNG;
}

static bool has_plain_failure(const Job *job) {
    for (size_t i = 0; i < job->tests.count; i++)
        if (job->results[i].status == TEST_FAILED || job->results[i].status == TEST_CRASHED)
            return true;
    return false;
}

static double patience_after(const Job *screening) {
    return has_plain_failure(screening) ? MAX(screening->patience, PATIENCE_FOR_HELPERS) : PATIENCE_FOR_HOPEFULS;
}

static void add_full_job(Stage *stage, size_t variant, double patience) {
    const Suite *suite = stage->suite;
    Indexes tests = trying_tests(suite, stage->arena, stage->attempts[variant - 1]);
    size_t tolerance = MIN(suite->failing.count, TOLERATED_FAILURES) + TOLERATED_BREAKS;
    LIST_PUSH(stage->arena, &stage->jobs, job_for(stage->arena, variant, tests, tolerance, patience));
}

static bool run_stage(Stage *stage, Error *err) {
    return station_run(stage->suite, stage->station, stage->arena, stage->jobs.items, stage->jobs.count, err);
}

static void refuse(const Suite *suite, Attempt *attempt, const Loading *loading) {
    *attempt->verdict = (Verdict){.outcome = CHECK_FAILED, .detail = "it does not compile"};
    attempt->was_run = true;
    const Diagnostics *before = &suite->survey.evidence.diagnostics;
    if (before->count && loading->error.file &&
        (strcmp(loading->error.file, before->items[0].file) != 0 || loading->error.line > before->items[0].line + 1)) {
        double line = (double)loading->error.line;
        attempt->verdict->tests.gain = GAIN_OF_A_LATER_ERROR * (1 + line / (line + 1));
    }
}

static bool screen(Stage *full, const Loading *loadings, size_t count, Error *err) {
    const Suite *suite = full->suite;
    bool is_all_or_nothing = suite->survey.needs_order || suite->survey.is_broken ||
                             (suite->runner->runs_all_at_once && !suite->cases.count);
    Stage stage = *full;
    for (size_t i = 0; i < count; i++) {
        if (loadings[i].is_loaded && (is_all_or_nothing || full->attempts[i]->candidate->vouched))
            add_full_job(full, i + 1, suite->survey.needs_order ? PATIENCE_FOR_HELPERS : PATIENCE_FOR_HOPEFULS);
        else if (loadings[i].is_loaded)
            LIST_PUSH(stage.arena, &stage.jobs, screening_job(&stage, i + 1));
    }
    if (!run_stage(&stage, err))
        return false;
    for (size_t i = 0; i < stage.jobs.count; i++) {
        const Job *job = &stage.jobs.items[i];
        Attempt *attempt = full->attempts[job->variant - 1];
        TestScore score = score_of(suite, job);
        bool is_a_step = score.gain > 0 && may_be_a_step(attempt->candidate);
        if (score.fixed || is_a_step)
            add_full_job(full, job->variant, patience_after(job));
        score.gain = MIN(score.gain, 0);
        score.is_cut_short = is_cut_short(suite, job);
        note_reach(suite, attempt, &score);
        *attempt->verdict =
            (Verdict){.outcome = CHECK_FAILED, .detail = "the failing tests still fail", .tests = score};
        attempt->was_run = score.has_run;
    }
    return true;
}

/* A test that hung may only be slow. Where others failed outright, the user's command can settle that. */
static bool lacks_only_slow_tests(const Suite *suite, const Job *job, const TestScore *score) {
    long outright = 0;
    for (size_t i = 0; i < suite->failing.count; i++)
        outright += test_at(suite, suite->failing.items[i])->result.status != TEST_HUNG;
    return outright && score->fixed == outright && !score->broken && !has_plain_failure(job);
}

static size_t doubted_test(const Suite *suite, const Job *job) {
    for (size_t i = 0; i < job->tests.count; i++) {
        const Test *test = test_at(suite, job->tests.items[i]);
        if (test_fails(job->results[i].status) && !test->is_steady)
            return job->tests.items[i] + 1;
    }
    return 0;
}

static void conclude(const Suite *suite, const Job *job, Attempt *attempt) {
    TestScore score = score_of(suite, job);
    note_reach(suite, attempt, &score);
    Verdict *verdict = attempt->verdict;
    bool fixes_all = (size_t)score.fixed == suite->failing.count;
    *verdict = (Verdict){.outcome = CHECK_FAILED, .tests = score};
    attempt->was_run = true;
    if (fixes_all && !score.broken) {
        verdict->outcome = CHECK_PASSED;
    } else if (lacks_only_slow_tests(suite, job, &score)) {
        verdict->outcome = CHECK_PASSED;
        verdict->tests.is_slow = true;
    } else {
        verdict->detail = score.broken ? "it breaks a test that passed" : "some of the failing tests still fail";
        attempt->doubted = fixes_all && score.broken < TOLERATED_BREAKS ? doubted_test(suite, job) : 0;
        if (suite->survey.is_broken && (suite->settings.plan.build || job->results[0].status != TEST_CRASHED))
            verdict->tests.gain = GAIN_OF_LOADING + (1 - GAIN_OF_LOADING) * MAX(score.gain, 0);
    }
}

/* A flaky test would fail the command as a whole now and then, so that is left to the confirmation. */
static Indexes last_checks(const Suite *suite, Arena *arena, const Attempt *attempt) {
    bool has_flaky = suite_has_flaky(suite);
    Indexes checks = {0};
    for (size_t i = 0; i < suite->survey.tests.count; i++) {
        const Test *test = test_at(suite, i);
        bool matters = is_reached(attempt, i) || test_fails(test->result.status);
        if (test->is_last_check ? !has_flaky : test_counts(test) && !test_is_routine(&suite->survey, i) && matters)
            LIST_PUSH(arena, &checks, i);
    }
    return checks;
}

static bool run_last_checks(const Stage *full, Error *err) {
    Stage stage = {full->suite, full->station, full->arena, full->attempts, {0}};
    for (const Job *job = full->jobs.items; job < full->jobs.items + full->jobs.count; job++) {
        const Attempt *attempt = full->attempts[job->variant - 1];
        bool has_passed = attempt->verdict->outcome == CHECK_PASSED;
        Indexes checks = has_passed ? last_checks(full->suite, stage.arena, attempt) : (Indexes){0};
        if (checks.count)
            LIST_PUSH(stage.arena, &stage.jobs, job_for(stage.arena, job->variant, checks, 1, PATIENCE_FOR_HOPEFULS));
    }
    if (!run_stage(&stage, err))
        return false;
    for (const Job *job = stage.jobs.items; job < stage.jobs.items + stage.jobs.count; job++) {
        Verdict *verdict = stage.attempts[job->variant - 1]->verdict;
        if (job->results[job->tests.count - 1].status != TEST_PASSED) {
            verdict->outcome = CHECK_FAILED;
            verdict->detail = "a slow test, or the command as a whole, still fails";
            verdict->tests.gain *= 1 - NEARER;
        }
    }
    return true;
}

static bool try_loaded(Stage *full, const Loading *loadings, size_t count, Error *err) {
    for (size_t i = 0; i < count; i++)
        if (!loadings[i].is_loaded && !loadings[i].is_crowded)
            refuse(full->suite, full->attempts[i], &loadings[i]);
    if (!screen(full, loadings, count, err) || !run_stage(full, err))
        return false;
    for (size_t i = 0; i < full->jobs.count; i++)
        conclude(full->suite, &full->jobs.items[i], full->attempts[full->jobs.items[i].variant - 1]);
    return run_last_checks(full, err);
}

bool trying_run(const Suite *suite, Station *station, Attempt *const *attempts, size_t count, Error *err) {
    if (count == 0)
        return true;
    Arena scratch = {0};
    const Patch **patches = ARENA_NEW(&scratch, const Patch *, count);
    for (size_t i = 0; i < count; i++)
        patches[i] = &attempts[i]->candidate->patch;
    Loading *loadings = ARENA_NEW(&scratch, Loading, count);
    Stage full = {suite, station, &scratch, attempts, {0}};
    bool ok = suite->runner->load(station->worker, &scratch, patches, count, loadings, err) &&
              try_loaded(&full, loadings, count, err);

    LIST(Attempt *) crowded = {0};
    for (size_t i = 0; i < count; i++)
        if (loadings[i].is_crowded)
            LIST_PUSH(&scratch, &crowded, attempts[i]);
    size_t half = crowded.count / 2;
    if (ok && crowded.count)
        ok = trying_run(suite, station, crowded.items, half, err) &&
             trying_run(suite, station, crowded.items + half, crowded.count - half, err);
    arena_release(&scratch);
    return ok;
}
