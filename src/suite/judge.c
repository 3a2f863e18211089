/* The suite as a judge: it shares a batch out among the stations. */
#include "base/clock.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "suite/account.h"
#include "suite/examine.h"
#include "suite/reach.h"
#include "suite/steady.h"
#include "suite/trying.h"

#include <stdatomic.h>

enum { MOST_RESTARTS = 8 };

typedef LIST(Attempt *) Attempts;

typedef struct {
    Attempt *const *attempts;
    size_t count;
} Group;

typedef struct {
    bool has_failed;
    Error err;
    Group group; /* that it was trying then */
} Mishap;

typedef struct {
    const Suite *suite;
    LIST(Group) groups;
    atomic_size_t next;
    int64_t deadline;
    Mishap *mishaps; /* one for each station */
} Work;

static double cost(void *self, const Candidate *candidate) {
    Suite *suite = self;
    return suite->runner->cost(&suite->shelf, &candidate->patch);
}

static void work_at_station(void *shared, size_t index) {
    Work *work = shared;
    Mishap *mishap = &work->mishaps[index];
    while (!mishap->has_failed && !interrupt_is_pending() && clock_left_ms(work->deadline)) {
        size_t next = atomic_fetch_add(&work->next, 1);
        if (next >= work->groups.count)
            return;
        mishap->group = work->groups.items[next];
        mishap->has_failed = !trying_run(work->suite, &work->suite->stations.items[index], mishap->group.attempts,
                                         mishap->group.count, &mishap->err);
    }
}

static void add_groups(Arena *arena, Work *work, const Attempts *attempts, size_t most) {
    size_t stations = work->suite->stations.count;
    size_t size = MIN((attempts->count + stations - 1) / stations, most);
    for (size_t first = 0; first < attempts->count; first += size)
        LIST_PUSH(arena, &work->groups, (Group){attempts->items + first, MIN(size, attempts->count - first)});
}

/* A patch can bring its whole worker down, as by starting processes without end. Its group is split to find it. */
static bool recover(Suite *suite, Arena *arena, Work *work, size_t index, Error *err) {
    Mishap *mishap = &work->mishaps[index];
    Group group = mishap->group;
    if (interrupt_is_pending())
        return true;
    if (group.count == 1 && ++suite->restarts > MOST_RESTARTS) {
        *err = mishap->err;
        return false;
    }
    size_t half = group.count / 2;
    if (half) {
        LIST_PUSH(arena, &work->groups, (Group){group.attempts, half});
        LIST_PUSH(arena, &work->groups, (Group){group.attempts + half, group.count - half});
    } else {
        *group.attempts[0]->verdict = (Verdict){.outcome = CHECK_FAILED, .detail = "it stops the tests from running"};
    }
    *mishap = (Mishap){0};
    return station_restart(suite, &suite->stations.items[index], err);
}

static bool try_all(Suite *suite, Arena *arena, const Attempts *attempts, int64_t deadline, Error *err) {
    Attempts quick = {0};
    Attempts slow = {0};
    for (size_t i = 0; i < attempts->count; i++) {
        Attempts *kind = cost(suite, attempts->items[i]->candidate) > 1 ? &slow : &quick;
        LIST_PUSH(arena, kind, attempts->items[i]);
    }
    Work work = {.suite = suite, .deadline = deadline, .mishaps = ARENA_NEW(arena, Mishap, suite->stations.count)};
    add_groups(arena, &work, &quick, suite->runner->most_loaded);
    add_groups(arena, &work, &slow, 1);
    while (work.next < work.groups.count && !interrupt_is_pending() && clock_left_ms(deadline)) {
        parallel_run(MIN(suite->stations.count, work.groups.count - work.next), work_at_station, &work);
        work.next = MIN(work.next, work.groups.count);
        for (size_t i = 0; i < suite->stations.count; i++)
            if (work.mishaps[i].has_failed && !recover(suite, arena, &work, i, err))
                return false;
    }
    return true;
}

/* A patch that seemed to break one test gets another try if that test turns out to be at fault. */
static bool settle_doubts(Suite *suite, Arena *arena, const Attempts *attempts, int64_t deadline, Error *err) {
    Attempts again = {0};
    for (size_t i = 0; i < attempts->count && !interrupt_is_pending(); i++) {
        Attempt *attempt = attempts->items[i];
        if (!attempt->doubted)
            continue;
        const Test *test = &suite->survey.tests.items[attempt->doubted - 1];
        bool is_to_blame = test->is_flaky || suite->survey.needs_order;
        Indexes tests = trying_tests(suite, arena, attempt);
        if (!test->is_steady && !steady_recheck(suite, &tests, attempt->doubted - 1, &is_to_blame, err))
            return interrupt_is_pending();
        if (is_to_blame)
            LIST_PUSH(arena, &again, attempt);
    }
    return try_all(suite, arena, &again, deadline, err);
}

static bool judge(void *self, Arena *arena, const Batch *batch, Error *err) {
    (void)arena;
    Suite *suite = self;
    Arena scratch = {0};
    Attempts attempts = {0};
    for (size_t i = 0; i < batch->count; i++) {
        Attempt *attempt = ARENA_NEW(&scratch, Attempt, 1);
        *attempt = (Attempt){.candidate = &batch->candidates[i], .verdict = &batch->verdicts[i]};
        attempt->reach = reach_of(suite, &batch->candidates[i].patch);
        LIST_PUSH(&scratch, &attempts, attempt);
    }
    bool ok = try_all(suite, &scratch, &attempts, batch->deadline, err) &&
              settle_doubts(suite, &scratch, &attempts, batch->deadline, err);
    for (size_t i = 0; i < attempts.count; i++)
        suite->tried += attempts.items[i]->was_run && !attempts.items[i]->candidate->needs_patience;
    arena_release(&scratch);
    return ok;
}

static bool examine(void *self, Arena *arena, const Trials *passed, Error *err) {
    (void)arena;
    return examine_trials(self, passed, err) || interrupt_is_pending();
}

static const char *account(void *self, Arena *arena, const Trial *trial) {
    return account_of(self, arena, trial);
}

Judge suite_judge(Suite *suite) {
    size_t batch_size = suite->runner->most_loaded * suite->stations.count;
    return (Judge){suite,  suite->runner->most_loaded < 200 ? 3 * batch_size : batch_size, judge, cost, examine,
                   account};
}
