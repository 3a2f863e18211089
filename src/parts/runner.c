#include "parts/runner.h"

const char *const test_status_names[TEST_STATUS_COUNT] = {"",     "passed",  "skipped", "failed", "crashed",
                                                          "hung", "flooded", "greedy",  "forked"};

enum { LEAST_LIMIT_MS = 25, OWN_TIME_FACTOR = 8, SLOWEST_FACTOR = 3, MOST_BORROWED_MS = 100, HANG_FACTOR = 200 };
enum { HANGS_IN_A_WHOLE_RUN = 6 };

size_t survey_place(Arena *arena, Survey *survey, const char *file, long line) {
    void **slot = map_slot(arena, &survey->place_indexes, str_from(str_format(arena, "%ld %s", line, file)));
    if (!*slot) {
        size_t *index = ARENA_NEW(arena, size_t, 1);
        *index = survey->places.count;
        LIST_PUSH(arena, &survey->places, (Place){file, line});
        *slot = index;
    }
    return *(const size_t *)*slot;
}

bool test_fails(TestStatus status) {
    return status >= TEST_FAILED;
}

const char *test_status_phrase(TestStatus status) {
    static const char *const phrases[TEST_STATUS_COUNT] = {
        [TEST_NOT_RUN] = "was not run",
        [TEST_PASSED] = "passes",
        [TEST_SKIPPED] = "is skipped",
        [TEST_FAILED] = "fails",
        [TEST_CRASHED] = "crashes",
        [TEST_HUNG] = "does not end in time (see --timeout)",
        [TEST_FLOODED] = "prints too much",
        [TEST_GREEDY] = "takes too much memory (see --memory)",
        [TEST_FORKED] = "starts too many processes",
    };
    return phrases[status];
}

static bool has_ended(const Test *test) {
    return test->result.status <= TEST_CRASHED;
}

/* A test that fails early says little of how long it should take, so the slowest of the others counts too. */
int64_t test_limit_ms(const Survey *survey, size_t test, double patience) {
    const Test *own = &survey->tests.items[test];
    double ms = has_ended(own) ? own->ms * OWN_TIME_FACTOR : 0;
    for (size_t i = 0; test_fails(own->result.status) && i < survey->tests.count; i++) {
        const Test *other = &survey->tests.items[i];
        if (other->result.status == TEST_PASSED)
            ms = MAX(ms, MIN(other->ms * SLOWEST_FACTOR, MOST_BORROWED_MS));
    }
    return (int64_t)MAX(ms + ms * patience / OWN_TIME_FACTOR, LEAST_LIMIT_MS * patience);
}

int64_t test_hang_ms(const TestPlan *plan, double slowest_ms, int64_t least_ms) {
    if (plan->test_ms)
        return plan->test_ms;
    return MIN(MAX((int64_t)(slowest_ms * HANG_FACTOR), least_ms), plan->whole_ms / HANGS_IN_A_WHOLE_RUN);
}

bool job_is_over(const Job *job, size_t done) {
    size_t failures = 0;
    for (size_t i = 0; i < done; i++)
        failures += test_fails(job->results[i].status);
    bool is_stuck = done > 0 && job->results[done - 1].status >= TEST_HUNG;
    return done == job->tests.count || failures >= job->tolerance || is_stuck;
}
