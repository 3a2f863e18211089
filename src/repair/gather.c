/* The pace of repair from tests. The first patch that passes often only suits the tests, so several are gathered,
 * cut down, run against each other and ranked before any is offered. */
#include "base/clock.h"
#include "base/interrupt.h"
#include "repair/confidence.h"
#include "repair/ledger.h"
#include "repair/minimise.h"
#include "repair/standing.h"

enum {
    MOST_FINALISTS = 12,
    CROWD_OF_PATCHES = 30,
    AMPLE_GRACE_MS = 1500,
    GRACES_IN_A_BUDGET = 16,
    SHARE_FOR_A_SECOND_FAULT = 2,
    GLANCE_TRIALS = 2500,
    LEAST_BATCH_DIVISOR = 4
};
/* A patch that is this much less likely than the leader, or than chance, is not worth waiting for. */
static const double DISTANT_RIVAL = 0.06;
static const double BATCH_SPREAD = 0.25;
static const double GLANCE_FLOOR = 5e-4;
static const double LOWEST_FLOOR = 1e-9;

/* Below this promise no patch could reach the confidence that is asked for. */
static double least_promise(const Ledger *ledger) {
    const Search *search = ledger->search;
    double chance = standing_of_chance(search->task->evidence->spectrum.failed);
    return search->confidence == LEVEL_ANY ? LOWEST_FLOOR : chance * DISTANT_RIVAL;
}

static double least_to_glance_at(const Ledger *ledger) {
    (void)ledger;
    return GLANCE_FLOOR;
}

static Trials passed_with(const Ledger *ledger, bool is_slow) {
    Trials found = {0};
    for (size_t i = 0; i < ledger->passed.count; i++)
        if (!ledger->passed.items[i]->refusal && ledger->passed.items[i]->verdict.tests.is_slow == is_slow)
            LIST_PUSH(ledger->arena, &found, ledger->passed.items[i]);
    return found;
}

/* Once a patch makes every test end, none that leaves one slow is wanted. */
static Trials contenders(const Ledger *ledger) {
    Trials found = passed_with(ledger, false);
    if (found.count == 0)
        found = passed_with(ledger, true);
    standing_sort(&found);
    found.count = MIN(found.count, MOST_FINALISTS);
    return found;
}

static bool is_credible(const Ledger *ledger, const Trial *trial) {
    double chance = standing_of_chance((size_t)trial->verdict.tests.fixed);
    return ledger->search->confidence == LEVEL_ANY || standing_weight(trial) > chance;
}

/* Once there is a credible patch, only what could outrank it matters, and not what is merely likely to pass. */
static void wait_by_prior(Ledger *ledger) {
    Trials best = contenders(ledger);
    if (best.count == 0 || !is_credible(ledger, best.items[0]))
        return;
    for (Trial **trial = ledger->waiting.items; trial < ledger->waiting.items + ledger->waiting.count; trial++)
        (*trial)->urgency = MIN((*trial)->urgency, (*trial)->candidate.prior);
    ledger_sort_waiting(ledger);
}

/* A batch has a cost of its own, such as a build, so a small one waits for the next round. A large one ends where its
 * trials become far less urgent than its first. */
static size_t next_batch(Ledger *ledger) {
    wait_by_prior(ledger);
    const Trials *waiting = &ledger->waiting;
    size_t most = ledger->search->judge.batch_size;
    size_t least = most / LEAST_BATCH_DIVISOR;
    size_t count = 0;
    for (; count < waiting->count && count < most; count++) {
        double urgency = waiting->items[count]->urgency;
        if (urgency < ledger->floor || (count > least && urgency < waiting->items[0]->urgency * BATCH_SPREAD))
            break;
    }
    bool cannot_wait = ledger->floor <= ledger->search->pace->last_floor(ledger) || ledger->passed.count ||
                       waiting->items[0]->candidate.vouched || ledger->search->task->evidence->diagnostics.count;
    return count >= least || cannot_wait ? count : 0;
}

static double next_urgency(const Ledger *ledger) {
    return ledger->waiting.count ? MAX(ledger->waiting.items[0]->urgency, ledger->floor) : ledger->floor;
}

/* Rivals get as long as the first patch took, and at least a little of the budget. */
static int64_t grace_ms(const Ledger *ledger) {
    int64_t least_ms = MIN((ledger->search->deadline - ledger->start_ms) / GRACES_IN_A_BUDGET, AMPLE_GRACE_MS);
    return MAX(ledger->first_pass_ms - ledger->start_ms, least_ms);
}

/* A test that hangs in code which the patch leaves alone is more often a second fault than a slow test. */
static bool awaits_second_repair(const Ledger *ledger, const Trial *best) {
    int64_t wait_ms = (ledger->search->deadline - ledger->start_ms) / SHARE_FOR_A_SECOND_FAULT;
    const TestScore *score = &best->verdict.tests;
    return score->is_slow && score->is_whole_part && clock_now_ms() < ledger->start_ms + wait_ms;
}

static bool has_gathered_enough(const Ledger *ledger) {
    Trials best = contenders(ledger);
    if (best.count == 0 || best.items[0]->candidate.vouched)
        return best.count > 0;
    if (awaits_second_repair(ledger, best.items[0]))
        return false;
    double weight = standing_weight(best.items[0]);
    return next_urgency(ledger) < weight * DISTANT_RIVAL ||
           (is_credible(ledger, best.items[0]) && clock_now_ms() > ledger->first_pass_ms + grace_ms(ledger));
}

/* Where a crowd of patches passes, the tests hardly check that code, and neither do inputs like theirs. */
static void rank_finalists(const Ledger *ledger, Trials *finalists) {
    standing_rank(finalists);
    if (task_has_only_a_crash(ledger->search->task) && finalists->count && !finalists->items[0]->candidate.vouched)
        confidence_assess(finalists); /* as for a live crash, where the real fix may well be none of these */
    for (size_t i = 0; i < finalists->count && ledger->passed.count >= CROWD_OF_PATCHES; i++)
        if (!finalists->items[i]->candidate.vouched)
            finalists->items[i]->level = MIN(finalists->items[i]->level, LEVEL_LIKELY);
}

/* Each that is refused makes room for another. The best is vetted even when the time is up, since it will be shown. */
static bool vet_contenders(const Ledger *ledger, Error *err) {
    const Taker *taker = &ledger->search->taker;
    for (bool has_refused = taker->vet != NULL; has_refused;) {
        has_refused = false;
        Trials best = contenders(ledger);
        for (size_t i = 0; i < best.count && (i == 0 || ledger_has_time(ledger)); i++) {
            if (!taker->vet(taker->self, best.items[i], err))
                return false;
            has_refused = has_refused || best.items[i]->refusal;
        }
    }
    return true;
}

static bool hold_final(Ledger *ledger, Error *err) {
    const Judge *judge = &ledger->search->judge;
    if (!vet_contenders(ledger, err))
        return false;
    Trials finalists = contenders(ledger);
    for (size_t i = 0; i < finalists.count; i++)
        if (!minimise(ledger, finalists.items[i], err))
            return false;
    finalists = contenders(ledger);
    if (finalists.count && judge->examine && !judge->examine(judge->self, ledger->arena, &finalists, err))
        return false;
    rank_finalists(ledger, &finalists);
    ledger->findings->finalists = finalists;
    return true;
}

/* Each that the way in refuses is one rival fewer for the rest. */
static bool offer_finalists(Ledger *ledger, Error *err) {
    Trials *finalists = &ledger->findings->finalists;
    while (finalists->count && finalists->items[0]->level >= ledger->search->confidence) {
        if (ledger_holds_back(ledger, finalists->items[0])) {
            ledger->is_paused = true;
            return true;
        }
        if (!ledger_offer(ledger, &(Trials){finalists->items, 1, 1}, LEVEL_ANY, err))
            return false;
        if (ledger->findings->winner)
            return true;
        finalists->items[0]->is_ruled_out = true;
        *finalists = (Trials){finalists->items + 1, finalists->count - 1, 0};
        rank_finalists(ledger, finalists);
    }
    ledger->is_settled = finalists->count > 0 && next_urgency(ledger) < finalists->items[0]->support * DISTANT_RIVAL;
    return true;
}

static bool settle(Ledger *ledger, bool is_last, Error *err) {
    if (ledger->findings->winner || interrupt_is_pending() || !(is_last || has_gathered_enough(ledger)))
        return true;
    if (!hold_final(ledger, err))
        return false;
    /* If the best went astray on generated inputs, it may be worth looking further after all. */
    return !(is_last || has_gathered_enough(ledger)) || offer_finalists(ledger, err);
}

static bool after_batch(Ledger *ledger, Error *err) {
    return settle(ledger, false, err);
}

static size_t next_glance(Ledger *ledger) {
    ledger->is_settled = ledger->findings->judged >= GLANCE_TRIALS;
    return ledger->is_settled ? 0 : next_batch(ledger);
}

static bool rank(Ledger *ledger, Trials *out, Error *err) {
    bool ok = hold_final(ledger, err);
    *out = ledger->findings->finalists;
    return ok;
}

/* Code that does not load is mended an error at a time, and the model is saved for what is left. */
static bool has_made_headway(const Ledger *ledger) {
    const Trial *fittest = ledger->findings->fittest;
    return fittest && fittest->verdict.tests.gain > 0 && !ledger->passed.count;
}

const Pace pace_gather = {0.05, least_promise, next_batch, after_batch, settle, NULL, rank};
const Pace pace_glance = {0.05, least_to_glance_at, next_glance, after_batch, settle, has_made_headway, rank};
