/* Patches that behave alike on generated inputs pool their weights. A patch's score is its pool's share of all the
 * pools and of chance. docs/confidence.md says how the figures were set. */
#include "repair/standing.h"

#include "repair/testimony.h"

#include <math.h>

enum { MOST_TELLING_FAILURES = 5 };

/* What is left of a weight after a mishap, and after changing every result that the old code gave. */
static const double MISHAP_DISCOUNT = 0.05;
static const double CHANGE_DISCOUNT = 0.2;
/* What counts of another patch that behaves alike: they are far from independent. */
static const double CORROBORATION = 0.3;
/* What counts of a rival that could not be run against it, and so may be the same fix in other words. */
static const double UNEXAMINED_RIVAL = 0.5;
static const double CHANCE_WITH_ONE_FAILURE = 3e-3;
static const double CHANCE_FOR_EACH_MORE = 0.05;

static const double least_score[LEVEL_COUNT] = {[LEVEL_LIKELY] = 0.4, [LEVEL_SURE] = 0.8};

double standing_weight(const Trial *trial) {
    const Verdict *verdict = &trial->verdict;
    double changed = verdict->tests.oversteps ? 1 : (double)verdict->tests.changes / (double)MAX(verdict->compared, 1);
    double weight = trial->candidate.prior * pow(CHANGE_DISCOUNT, changed);
    return verdict->tests.mishaps || verdict->tests.is_slow ? weight * MISHAP_DISCOUNT : weight;
}

double standing_of_chance(size_t failing) {
    return CHANCE_WITH_ONE_FAILURE * pow(CHANCE_FOR_EACH_MORE, (double)MIN(MAX(failing, 1), MOST_TELLING_FAILURES) - 1);
}

static int best_first(const void *left, const void *right) {
    const Trial *a = *(Trial *const *)left;
    const Trial *b = *(Trial *const *)right;
    if (a->candidate.vouched != b->candidate.vouched)
        return b->candidate.vouched - a->candidate.vouched;
    if (!a->candidate.vouched && a->support != b->support)
        return ORDER(b->support, a->support);
    if (!a->candidate.vouched && standing_weight(a) != standing_weight(b))
        return ORDER(standing_weight(b), standing_weight(a));
    return ORDER(a->order, b->order);
}

void standing_sort(Trials *trials) {
    for (size_t i = 0; i < trials->count; i++)
        trials->items[i]->support = standing_weight(trials->items[i]);
    LIST_SORT(trials, best_first);
}

static bool behave_alike(const Trial *other, const Trial *trial) {
    return other == trial || verdicts_agree(&trial->verdict, &other->verdict);
}

static double support_of(const Trials *trials, const Trial *trial) {
    double best = 0;
    double sum = 0;
    for (size_t i = 0; i < trials->count; i++) {
        const Trial *other = trials->items[i];
        if (behave_alike(other, trial)) {
            best = MAX(best, standing_weight(other));
            sum += standing_weight(other);
        }
    }
    Testimony testimony = testimony_on(trials, trial, behave_alike);
    return (best + MIN((sum - best) * CORROBORATION, best)) * testimony_favour(&testimony);
}

static bool leads_its_pool(const Trials *ranked, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (verdicts_agree(&ranked->items[i]->verdict, &ranked->items[index]->verdict))
            return false;
    return true;
}

static double rivals_of(const Trials *ranked, const Trial *trial) {
    double pools = 0;
    double unexamined = 0;
    for (size_t i = 0; i < ranked->count; i++) {
        const Trial *other = ranked->items[i];
        if (other == trial || verdicts_agree(&other->verdict, &trial->verdict))
            continue;
        if (!other->verdict.behaviour)
            unexamined = MAX(unexamined, other->support);
        else if (leads_its_pool(ranked, i))
            pools += other->support;
    }
    return pools + unexamined * UNEXAMINED_RIVAL;
}

void standing_rank(Trials *trials) {
    for (size_t i = 0; i < trials->count; i++)
        trials->items[i]->support = support_of(trials, trials->items[i]);
    LIST_SORT(trials, best_first);
    for (size_t i = 0; i < trials->count; i++) {
        Trial *trial = trials->items[i];
        double chance = standing_of_chance((size_t)trial->verdict.tests.fixed);
        trial->score = trial->support / (trial->support + rivals_of(trials, trial) + chance);
        trial->level = LEVEL_ANY;
        for (int level = LEVEL_LIKELY; level < LEVEL_COUNT; level++)
            if (trial->score >= least_score[level] || trial->candidate.vouched)
                trial->level = (Level)level;
        Testimony testimony = testimony_on(trials, trial, behave_alike);
        testimony_apply(&testimony, trial);
    }
}
