/* The pace of live repair. Each judgement forks the user's program, so no more are made than the ranking needs. */
#include "repair/ledger.h"
#include "repair/rank.h"

enum { ENOUGH_CHOICES = 3 };
static const double CLOSE_RIVAL = 0.65; /* as a part of the leader's prior */
static const double WEAK_PRIOR = 0.3;   /* too low to make another patch sure by agreeing with it */

/* Whether a trial with this prior could neither lead nor be among the choices that a person is shown. */
static bool is_outclassed(const Ledger *ledger, double prior) {
    Trials choices = rank_distinct(ledger->arena, &ledger->findings->trials, ENOUGH_CHOICES);
    size_t usable = 0;
    for (size_t i = 0; i < choices.count; i++)
        usable += !verdict_refutes(&choices.items[i]->verdict) && choices.items[i]->verdict.exact;
    return usable == ENOUGH_CHOICES && prior < WEAK_PRIOR;
}

/* The next trial and its close rivals, which must be judged before it can be sure. */
static size_t next_batch(Ledger *ledger) {
    const Trials *waiting = &ledger->waiting;
    double leader = waiting->items[0]->candidate.prior;
    if (is_outclassed(ledger, leader))
        return 0;
    size_t count = 1;
    while (count < waiting->count && count < ledger->search->judge.batch_size &&
           waiting->items[count]->candidate.prior >= leader * CLOSE_RIVAL)
        count++;
    return count;
}

/* A patch that was refused may have been so only for its level. */
static bool offer_best_first(const Ledger *ledger, Level least, Error *err) {
    Trials *trials = &ledger->findings->trials;
    rank_trials(trials);
    for (size_t i = 0; i < trials->count; i++)
        if (trials->items[i]->level != trials->items[i]->refused_level)
            trials->items[i]->refusal = NULL;
    return ledger_offer(ledger, trials, least, err);
}

/* A trial that is sure is offered at once, since those not yet judged have been counted as its rivals. */
static bool after_batch(Ledger *ledger, Error *err) {
    return offer_best_first(ledger, LEVEL_SURE, err);
}

static bool after_turn(Ledger *ledger, bool is_last, Error *err) {
    (void)is_last;
    return offer_best_first(ledger, LEVEL_ANY, err);
}

/* As where the run only suggests. */
static bool has_sure_patch(const Ledger *ledger) {
    const Trials *trials = &ledger->findings->trials;
    return trials->count && trials->items[0]->level == LEVEL_SURE && !verdict_refutes(&trials->items[0]->verdict) &&
           !trials->items[0]->candidate.alarm;
}

static bool rank(Ledger *ledger, Trials *out, Error *err) {
    (void)err;
    rank_trials(&ledger->findings->trials);
    *out = ledger->findings->trials;
    return true;
}

const Pace pace_first_sure = {.next_batch = next_batch,
                              .after_batch = after_batch,
                              .after_turn = after_turn,
                              .is_content = has_sure_patch,
                              .rank = rank};
