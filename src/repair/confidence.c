/* A patch's support is the best prior among the patches that behave as it does, raised a little if they come from
 * more than one family. Its rival is the best prior among those that behave otherwise, or that may yet: a patch that
 * was not judged is a rival too. The figures are estimates that have not been calibrated. */
#include "repair/confidence.h"

#include <string.h>

/* The part of a second family's prior that counts: templates are far from independent. */
static const double CORROBORATION = 0.5;

static const struct {
    double support; /* at least this much */
    double lead;    /* and this many times the rival's */
} needed[LEVEL_COUNT] = {
    [LEVEL_LIKELY] = {.support = 0.3, .lead = 1.0},
    [LEVEL_SURE] = {.support = 0.6, .lead = 1.5},
};

static double larger(double a, double b) {
    return a > b ? a : b;
}

static bool stands(const Trial *trial) {
    return !verdict_refutes(&trial->verdict);
}

static bool allied(const Trial *trial, const Trial *other) {
    return trial == other || verdicts_agree(&trial->verdict, &other->verdict);
}

static double support_of(const Trials *trials, const Trial *trial) {
    const Candidate *leader = &trial->candidate;
    for (size_t i = 0; i < trials->count; i++) {
        const Trial *other = trials->items[i];
        if (stands(other) && allied(trial, other) && other->candidate.prior > leader->prior)
            leader = &other->candidate;
    }
    double second = 0;
    for (size_t i = 0; i < trials->count; i++) {
        const Trial *other = trials->items[i];
        if (stands(other) && allied(trial, other) && strcmp(other->candidate.family, leader->family) != 0)
            second = larger(second, other->candidate.prior);
    }
    return leader->prior + (1 - leader->prior) * second * CORROBORATION;
}

static double rival_of(const Trials *trials, const Trial *trial) {
    double rival = 0;
    for (size_t i = 0; i < trials->count; i++) {
        const Trial *other = trials->items[i];
        if (stands(other) && !allied(trial, other))
            rival = larger(rival, other->candidate.prior);
    }
    return rival;
}

static void assess(const Trials *trials, Trial *trial) {
    trial->score = 0;
    trial->level = LEVEL_ANY;
    if (trial->verdict.outcome != CHECK_PASSED || !stands(trial))
        return;
    trial->score = support_of(trials, trial);
    double rival = rival_of(trials, trial);
    for (int level = LEVEL_LIKELY; level < LEVEL_COUNT; level++)
        if (trial->score >= needed[level].support && trial->score >= rival * needed[level].lead)
            trial->level = (Level)level;
}

void confidence_assess(const Trials *trials) {
    for (size_t i = 0; i < trials->count; i++)
        assess(trials, trials->items[i]);
}
