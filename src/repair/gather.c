/* The pace of repair from tests. The first patch that passes often only suits the tests, so several are gathered,
 * cut down, run against each other and ranked before any is offered. */
#include "base/clock.h"
#include "base/interrupt.h"
#include "repair/ledger.h"
#include "repair/minimise.h"
#include "repair/rank.h"

#include <math.h>

enum { MOST_FINALISTS = 12, LEAST_GRACE_MS = 1500, GLANCE_TRIALS = 2500 };
/* A patch that is this much less likely than one that passed is not worth waiting for. */
static const double DISTANT_RIVAL = 0.04;
/* The mishaps of a patch on generated inputs leave it this part of its prior. */
static const double MISHAP_DISCOUNT = 0.02;
/* What counts of the prior of another patch that behaves alike: they are far from independent. */
static const double CORROBORATION = 0.3;

static size_t next_batch(Ledger *ledger) {
    const Trials *waiting = &ledger->waiting;
    size_t count = 0;
    while (count < waiting->count && count < ledger->search->judge.batch_size &&
           waiting->items[count]->urgency >= ledger->floor)
        count++;
    return count;
}

static double weight_of(const Trial *trial) {
    return trial->candidate.prior *
           (trial->verdict.tests.mishaps || trial->verdict.tests.is_slow ? MISHAP_DISCOUNT : 1);
}

static int best_first(const void *left, const void *right) {
    const Trial *a = *(Trial *const *)left;
    const Trial *b = *(Trial *const *)right;
    if (a->candidate.vouched || b->candidate.vouched)
        return a->candidate.vouched && b->candidate.vouched ? ORDER(a->order, b->order)
                                                            : b->candidate.vouched - a->candidate.vouched;
    if (a->support != b->support)
        return ORDER(b->support, a->support);
    return weight_of(a) != weight_of(b) ? ORDER(weight_of(b), weight_of(a)) : ORDER(a->order, b->order);
}

static double support_of(const Trials *trials, const Trial *trial) {
    double best = 0;
    double sum = 0;
    for (size_t i = 0; i < trials->count; i++) {
        const Trial *other = trials->items[i];
        if (other == trial || verdicts_agree(&trial->verdict, &other->verdict)) {
            best = MAX(best, weight_of(other));
            sum += weight_of(other);
        }
    }
    return best + (sum - best) * CORROBORATION;
}

static void rank(Trials *trials) {
    for (size_t i = 0; i < trials->count; i++)
        trials->items[i]->support = support_of(trials, trials->items[i]);
    LIST_SORT(trials, best_first);
    for (size_t i = 0; i < trials->count; i++)
        trials->items[i]->score = weight_of(trials->items[i]);
}

static Trials contenders(const Ledger *ledger) {
    Trials found = {0};
    for (size_t i = 0; i < ledger->passed.count; i++) {
        Trial *trial = ledger->passed.items[i];
        trial->support = weight_of(trial);
        if (!trial->refusal)
            LIST_PUSH(ledger->arena, &found, trial);
    }
    LIST_SORT(&found, best_first);
    found.count = MIN(found.count, MOST_FINALISTS);
    return found;
}

static bool has_gathered_enough(const Ledger *ledger) {
    double best = 0;
    for (size_t i = 0; i < ledger->passed.count; i++) {
        const Trial *trial = ledger->passed.items[i];
        if (!trial->refusal && trial->candidate.vouched)
            return true;
        best = MAX(best, trial->refusal ? 0 : weight_of(trial));
    }
    int64_t grace_ms = MAX(ledger->first_pass_ms - ledger->start_ms, LEAST_GRACE_MS);
    double next = ledger->waiting.count ? MAX(ledger->waiting.items[0]->urgency, ledger->floor) : ledger->floor;
    return best > 0 && (next < best * DISTANT_RIVAL || clock_now_ms() > ledger->first_pass_ms + grace_ms);
}

static bool hold_final(Ledger *ledger, Error *err) {
    const Judge *judge = &ledger->search->judge;
    Trials finalists = contenders(ledger);
    for (size_t i = 0; i < finalists.count; i++)
        if (!minimise(ledger, finalists.items[i], err))
            return false;
    finalists = contenders(ledger);
    if (finalists.count && judge->examine && !judge->examine(judge->self, ledger->arena, &finalists, err))
        return false;
    rank(&finalists);
    ledger->findings->finalists = finalists;
    return true;
}

static bool settle(Ledger *ledger, bool is_last, Error *err) {
    if (ledger->findings->winner || interrupt_is_pending() || !(is_last || has_gathered_enough(ledger)))
        return true;
    if (!hold_final(ledger, err))
        return false;
    /* If the best went astray on generated inputs, it may be worth looking further after all. */
    if (!is_last && !has_gathered_enough(ledger))
        return true;
    return ledger_offer(ledger, &ledger->findings->finalists, LEVEL_ANY, err);
}

static bool after_batch(Ledger *ledger, Error *err) {
    return settle(ledger, false, err);
}

static size_t next_glance(Ledger *ledger) {
    if (ledger->findings->judged < GLANCE_TRIALS)
        return next_batch(ledger);
    ledger->floor = 0;
    return 0;
}

const Pace pace_gather = {0.05, 1e-9, next_batch, after_batch, settle};
const Pace pace_glance = {0.05, 2e-4, next_glance, after_batch, settle};
