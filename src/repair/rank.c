#include "repair/rank.h"

#include "repair/confidence.h"

#include <stdlib.h>

/* Higher is better. */
static int standing(const Trial *trial) {
    enum { UNJUDGED, FAILED, UNKNOWN, PASSED_BUT_REFUTED, PASSED };
    if (trial->verdict.outcome == CHECK_PASSED)
        return verdict_refutes(&trial->verdict) ? PASSED_BUT_REFUTED : PASSED;
    if (!trial->judged)
        return UNJUDGED;
    return verdict_refutes(&trial->verdict) ? FAILED : UNKNOWN;
}

static int best_first(const void *left, const void *right) {
    const Trial *a = *(Trial *const *)left;
    const Trial *b = *(Trial *const *)right;
    const double advantages[] = {
        standing(a) - standing(b),
        a->candidate.vouched - b->candidate.vouched,
        a->candidate.vouched ? (double)b->order - (double)a->order : 0, /* a person's patches keep their order */
        !a->candidate.alarm - !b->candidate.alarm,
        a->score - b->score,
        b->candidate.is_guess - a->candidate.is_guess, /* of two that agree, a template has fewer surprises */
        a->candidate.prior - b->candidate.prior,
        (double)patch_size(&b->candidate.patch) - (double)patch_size(&a->candidate.patch),
        (double)b->order - (double)a->order,
    };
    for (size_t i = 0; i < COUNT(advantages); i++)
        if (advantages[i] != 0)
            return advantages[i] > 0 ? -1 : 1;
    return 0;
}

void rank_trials(Trials *trials) {
    confidence_assess(trials);
    if (trials->count)
        qsort(trials->items, trials->count, sizeof(Trial *), best_first);
}

static bool agrees_with_any(const Trials *trials, const Trial *trial) {
    for (size_t i = 0; i < trials->count; i++)
        if (verdicts_agree(&trials->items[i]->verdict, &trial->verdict))
            return true;
    return false;
}

Trials rank_distinct(Arena *arena, const Trials *ranked, size_t most) {
    Trials chosen = {0};
    for (size_t i = 0; i < ranked->count && chosen.count < most; i++) {
        Trial *trial = ranked->items[i];
        if (trial->verdict.outcome == CHECK_PASSED && !agrees_with_any(&chosen, trial))
            LIST_PUSH(arena, &chosen, trial);
    }
    return chosen;
}
