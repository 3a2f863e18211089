#include "repair/testimony.h"

#include <string.h>

static const double DISFAVOUR = 0.35;

static const Candidate *likelier(const Candidate *best, const Candidate *other) {
    return !best || other->prior > best->prior ? other : best;
}

Testimony testimony_on(const Trials *trials, const Trial *trial,
                       bool (*backs)(const Trial *other, const Trial *trial)) {
    Arena scratch = {0};
    LIST(const Candidate *) backers = {0};
    Testimony testimony = {0};
    for (size_t i = 0; i < trials->count; i++) {
        const Trial *other = trials->items[i];
        testimony.has_opinion = testimony.has_opinion || other->is_disfavoured;
        if (!backs(other, trial))
            continue;
        testimony.is_disfavoured = testimony.is_disfavoured || other->is_disfavoured;
        LIST_PUSH(&scratch, &backers, &other->candidate);
        if (other->echo)
            LIST_PUSH(&scratch, &backers, other->echo);
    }
    for (size_t i = 0; i < backers.count; i++)
        if (backers.items[i]->is_guess)
            testimony.guess = likelier(testimony.guess, backers.items[i]);
    for (size_t i = 0; testimony.guess && i < backers.count; i++)
        if (strcmp(backers.items[i]->family, testimony.guess->family) != 0)
            testimony.witness = likelier(testimony.witness, backers.items[i]);
    arena_release(&scratch);
    return testimony;
}

double testimony_favour(const Testimony *testimony) {
    return testimony->is_disfavoured ? DISFAVOUR : 1;
}

void testimony_apply(const Testimony *testimony, Trial *trial) {
    trial->is_backed_by_model = testimony->guess != NULL;
    bool rests_on_model = testimony->guess || testimony->has_opinion;
    if (rests_on_model && !testimony->witness && !trial->candidate.vouched)
        trial->level = MIN(trial->level, LEVEL_LIKELY);
}
