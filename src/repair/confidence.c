/* A prior is the chance that a patch is the real fix if no other passes, so its odds weigh it against "the real fix
 * is none of these". Patches that behave alike pool their odds. A patch's score is its pool's share of three: that
 * pool, the strongest pool that behaves otherwise, and the unknown fix. A patch that was not judged is a rival too.
 * docs/confidence.md says how the figures were set. */
#include "repair/confidence.h"

#include "repair/testimony.h"

#include <string.h>

/* The part of a second family's odds that counts: templates are far from independent. */
static const double CORROBORATION = 0.3;
/* A model and another witness are far more so, and their agreement is worth more than the two apart. */
static const double AGREEMENT = 1.5;
static const double HIGHEST_PRIOR = 0.99;
/* A far-fetched patch may agree with a good one on the crashing input alone, so it is never sure on that one's credit.
 */
static const double LEAST_SURE_PRIOR = 0.3;

static const double least_score[LEVEL_COUNT] = {[LEVEL_LIKELY] = 0.33, [LEVEL_SURE] = 0.6};

static double odds(double prior) {
    prior = MIN(prior, HIGHEST_PRIOR);
    return prior / (1 - prior);
}

static double odds_of(const Trial *trial) {
    return odds(trial->candidate.prior);
}

static bool stands(const Trial *trial) {
    return !verdict_refutes(&trial->verdict);
}

static bool allied(const Trial *trial, const Trial *other) {
    const char *idea = trial->candidate.idea;
    bool same_idea = idea && other->candidate.idea && strcmp(idea, other->candidate.idea) == 0;
    return trial == other || same_idea || verdicts_agree(&trial->verdict, &other->verdict);
}

static bool backs(const Trial *other, const Trial *trial) {
    return other->verdict.outcome == CHECK_PASSED && stands(other) && allied(trial, other);
}

static double support_of(const Trials *trials, const Trial *trial) {
    const Trial *leader = trial;
    for (size_t i = 0; i < trials->count; i++) {
        const Trial *other = trials->items[i];
        if (backs(other, trial) && odds_of(other) > odds_of(leader))
            leader = other;
    }
    double second = 0;
    for (size_t i = 0; i < trials->count; i++) {
        const Trial *other = trials->items[i];
        if (backs(other, trial) && strcmp(other->candidate.family, leader->candidate.family) != 0)
            second = MAX(second, odds_of(other));
    }
    double support = odds_of(leader) + second * CORROBORATION;
    Testimony testimony = testimony_on(trials, trial, backs);
    if (testimony.guess && testimony.witness)
        support = MAX(support, (odds(testimony.guess->prior) + odds(testimony.witness->prior)) * AGREEMENT);
    return support * testimony_favour(&testimony);
}

static double rival_of(const Trials *trials, const Trial *trial) {
    double rival = 0;
    for (size_t i = 0; i < trials->count; i++) {
        const Trial *other = trials->items[i];
        if (stands(other) && !allied(trial, other))
            rival = MAX(rival, other->support);
    }
    return rival;
}

static void assess(const Trials *trials, Trial *trial) {
    trial->score = 0;
    trial->level = LEVEL_ANY;
    if (trial->verdict.outcome != CHECK_PASSED || !stands(trial))
        return;
    trial->score = trial->support / (trial->support + rival_of(trials, trial) + 1);
    for (int level = LEVEL_LIKELY; level < LEVEL_COUNT; level++)
        if (trial->score >= least_score[level] && (level != LEVEL_SURE || trial->candidate.prior >= LEAST_SURE_PRIOR))
            trial->level = (Level)level;
    Testimony testimony = testimony_on(trials, trial, backs);
    testimony_apply(&testimony, trial);
}

void confidence_assess(const Trials *trials) {
    for (size_t i = 0; i < trials->count; i++)
        trials->items[i]->support = support_of(trials, trials->items[i]);
    for (size_t i = 0; i < trials->count; i++)
        assess(trials, trials->items[i]);
}
