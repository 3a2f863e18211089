#include "repair/repair.h"

#include "base/clock.h"
#include "repair/fuse.h"
#include "repair/ledger.h"

enum { MOST_TRIALS = 200000, MOST_ROUNDS_AT_A_FLOOR = 4 };
static const double FLOOR_STEP = 0.4;

static void propose(Ledger *ledger, const Generator *generator, void **memory) {
    const Task *task = ledger->search->task;
    Round round = {ledger->findings->suspects, &ledger->findings->trials, ledger->floor, memory};
    Candidates candidates = {0};
    Error err;
    if (!generator->propose(ledger->arena, task, &round, &candidates, &err))
        task_note(ledger->arena, task,
                  str_format(ledger->arena, "the generator '%s' failed: %s", generator->name, err.text));
    for (size_t i = 0; i < candidates.count; i++) {
        candidates.items[i].generator = generator->name;
        ledger_admit(ledger, &candidates.items[i]);
    }
    ledger_sort_waiting(ledger);
}

static bool goes_on(const Ledger *ledger) {
    return !ledger->findings->winner && !ledger->is_settled && ledger_has_time(ledger);
}

static bool take_turn(Ledger *ledger, const Generator *generator, void **memory, Error *err) {
    const Pace *pace = ledger->search->pace;
    propose(ledger, generator, memory);
    while (ledger->waiting.count && goes_on(ledger)) {
        size_t count = pace->next_batch(ledger);
        if (count == 0)
            break;
        if (!ledger_judge(ledger, ledger->waiting.items, count, err) || !pace->after_batch(ledger, err))
            return false;
    }
    return pace->after_turn(ledger, false, err);
}

static void locate(const Ledger *ledger) {
    const Search *search = ledger->search;
    ledger->findings->suspects =
        fuse_locators(ledger->arena, search->task, &search->locators, &ledger->findings->trials);
}

static bool run_round(Ledger *ledger, void **memories, Error *err) {
    const Search *search = ledger->search;
    for (size_t i = 0; i < search->generators.count && goes_on(ledger); i++) {
        const Generator *generator = search->generators.items[i];
        if (evidence_has(search->task->evidence, generator->needs) && !take_turn(ledger, generator, &memories[i], err))
            return false;
    }
    return true;
}

/* A round that made headway is repeated, since the next can build on what it found. */
static bool run_rounds(Ledger *ledger, Error *err) {
    const Search *search = ledger->search;
    const Findings *findings = ledger->findings;
    void **memories = ARENA_NEW(ledger->arena, void *, search->generators.count);
    for (int repeats = 1;; repeats++) {
        double gain = findings->fittest ? findings->fittest->verdict.tests.gain : 0;
        size_t judged = findings->judged;
        if (!run_round(ledger, memories, err))
            return false;
        if (!goes_on(ledger) || findings->trials.count > MOST_TRIALS)
            return true;
        if (findings->judged > judged)
            locate(ledger);
        if (findings->fittest && findings->fittest->verdict.tests.gain > gain && repeats < MOST_ROUNDS_AT_A_FLOOR)
            continue;
        if (!search->pace->last_floor || ledger->floor <= search->pace->last_floor(ledger))
            return true;
        ledger->floor *= FLOOR_STEP;
        repeats = 0;
    }
}

bool repair_search(Arena *arena, const Search *search, Findings *out, Error *err) {
    *out = (Findings){0};
    Ledger ledger = {.arena = arena, .search = search, .findings = out};
    ledger.floor = search->pace->first_floor;
    ledger.start_ms = clock_now_ms();
    locate(&ledger);
    bool ok = run_rounds(&ledger, err) && (out->winner || search->pace->after_turn(&ledger, true, err));
    if (out->judged)
        locate(&ledger);
    return ok;
}
