#include "repair/repair.h"

#include "base/clock.h"
#include "repair/consulting.h"

enum { MOST_TRIALS = 200000, MOST_ROUNDS_AT_A_FLOOR = 4 };
enum { SHARE_BEFORE_THE_MODEL = 4, MOST_MS_BEFORE_THE_MODEL = 30000 };
static const double FLOOR_STEP = 0.4;

static bool goes_on(Ledger *ledger) {
    int64_t share_ms =
        MIN((ledger->search->deadline - ledger->start_ms) / SHARE_BEFORE_THE_MODEL, MOST_MS_BEFORE_THE_MODEL);
    if (ledger->awaits_model && clock_now_ms() > ledger->start_ms + share_ms)
        ledger->is_paused = true;
    return !ledger->findings->winner && !ledger->is_settled && !ledger->is_paused && ledger_has_time(ledger);
}

static bool take_turn(Ledger *ledger, const Generator *generator, void **memory, Error *err) {
    const Pace *pace = ledger->search->pace;
    ledger_propose(ledger, generator, (Round){.memory = memory});
    while (ledger->waiting.count && goes_on(ledger)) {
        size_t count = pace->next_batch(ledger);
        if (count == 0)
            break;
        if (!ledger_judge(ledger, ledger->waiting.items, count, err) || !pace->after_batch(ledger, err))
            return false;
    }
    return pace->after_turn(ledger, false, err);
}

static bool run_round(Ledger *ledger, void **memories, Error *err) {
    const Search *search = ledger->search;
    for (size_t i = 0; i < search->generators.count && goes_on(ledger); i++) {
        const Generator *generator = search->generators.items[i];
        if (!generator->asks_model && evidence_has(search->task->evidence, generator->needs) &&
            !take_turn(ledger, generator, &memories[i], err))
            return false;
    }
    return true;
}

/* A round that made headway is repeated, since the next can build on what it found. */
static bool run_rounds(Ledger *ledger, void **memories, Error *err) {
    const Search *search = ledger->search;
    const Findings *findings = ledger->findings;
    for (int repeats = 1;; repeats++) {
        double gain = findings->fittest ? findings->fittest->verdict.tests.gain : 0;
        size_t judged = findings->judged;
        if (!run_round(ledger, memories, err))
            return false;
        if (!goes_on(ledger) || findings->trials.count > MOST_TRIALS)
            return true;
        if (findings->judged > judged)
            ledger_locate(ledger);
        if (findings->fittest && findings->fittest->verdict.tests.gain > gain && repeats < MOST_ROUNDS_AT_A_FLOOR)
            continue;
        if (!search->pace->last_floor || ledger->floor <= search->pace->last_floor(ledger))
            return true;
        ledger->floor *= FLOOR_STEP;
        repeats = 0;
    }
}

/* The model is asked once the others are done, or have had their share of the time. They may then go on. */
static bool run_generators(Ledger *ledger, Error *err) {
    void **memories = ARENA_NEW(ledger->arena, void *, ledger->search->generators.count);
    if (!run_rounds(ledger, memories, err))
        return false;
    if (!ledger->awaits_model)
        return true;
    bool was_paused = ledger->is_paused;
    bool ok = consulting_mend(ledger, err);
    if (!ok || !was_paused || ledger->findings->winner)
        return ok;
    consulting_locate(ledger);
    ledger->is_paused = ledger->is_settled = false;
    return run_rounds(ledger, memories, err);
}

bool repair_search(Arena *arena, const Search *search, Findings *out, Error *err) {
    *out = (Findings){0};
    Ledger ledger = {.arena = arena, .search = search, .findings = out};
    ledger.floor = search->pace->first_floor;
    ledger.start_ms = clock_now_ms();
    ledger.awaits_model = search->task->model && !search->only_locates;
    ledger_locate(&ledger);
    bool ok = run_generators(&ledger, err) && (out->winner || search->pace->after_turn(&ledger, true, err));
    if (out->judged)
        ledger_locate(&ledger);
    if (ok && (search->only_locates || !out->winner))
        consulting_locate(&ledger);
    return ok;
}
