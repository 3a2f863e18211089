/* The population is every patch that has been judged, and its fitness is its gain on the tests. In each round the
 * fittest survive; they are crossed with each other, and mutated by adding any one edit that was proposed. Two faults
 * may also hide each other, so that neither edit helps alone: the likeliest edits are paired blindly too. */
#include "propose/breeding.h"

#include <math.h>
#include <string.h>

enum { SURVIVORS = 10, MOST_ALIKE = 3, MOST_EDITS = 24, MOST_PAIRED = 200, MOST_CHILDREN = 20000 };

/* How soon to try a child, beside the edit that it adds: of the fittest survivor, and of an edit that did not help. */
static const double PROMISE_OF_A_MUTANT = 0.6;
static const double PROMISE_OF_A_CROSS = 0.3;
static const double PROMISE_OF_A_BLIND_PAIR = 0.3;
/* An edit that was likely has a better claim to be half of the fix than one that helps by chance. */
static const double LIKELY_PRIOR = 0.02;

/* False if two edits touch. */
static bool add_part(Arena *arena, const FilePatch *part, Patch *patch) {
    FilePatch *own = (FilePatch *)patch_find(patch, part->file);
    if (!own) {
        LIST_PUSH(arena, patch, (FilePatch){.file = part->file, .before = part->before});
        own = &patch->items[patch->count - 1];
    }
    for (size_t i = 0; i < part->edits.count; i++)
        LIST_PUSH(arena, &own->edits, part->edits.items[i]);
    edits_sort(&own->edits);
    for (size_t i = 1; i < own->edits.count; i++)
        if (own->edits.items[i].span.start <= own->edits.items[i - 1].span.end)
            return false;
    return own->edits.count <= MOST_EDITS;
}

static void mate(Breeder *breeder, const Trial *first, const Trial *second, double promise, Candidates *out) {
    const size_t pair[] = {MIN(first->order, second->order), MAX(first->order, second->order)};
    Str key = {(const char *)pair, sizeof pair};
    if (first == second || out->count >= MOST_CHILDREN || map_find(&breeder->mated, key))
        return;
    *map_slot(breeder->arena, &breeder->mated, str_copy(breeder->arena, key)) = breeder;
    const Candidate *parents[] = {&first->candidate, &second->candidate};
    Candidate child = {.family = "genetic", .prior = parents[0]->prior * parents[1]->prior, .promise = promise};
    child.is_compound = true;
    child.inherited = first->verdict.tests.gain > 0 && second->verdict.tests.gain <= 0 ? &first->verdict.tests : NULL;
    for (size_t i = 0; i < COUNT(parents); i++)
        for (size_t j = 0; j < parents[i]->patch.count; j++)
            if (!add_part(breeder->arena, &parents[i]->patch.items[j], &child.patch))
                return;
    child.summary = candidate_join_texts(breeder->arena, parents[0]->summary, parents[1]->summary);
    child.mistake = candidate_join_texts(breeder->arena, parents[0]->mistake, parents[1]->mistake);
    LIST_PUSH(breeder->arena, out, child);
}

static double merit_of(const Trial *trial) {
    return trial->verdict.tests.gain * pow(MIN(trial->candidate.prior / LIKELY_PRIOR, 1), 1.0 / 4);
}

static int most_merit_first(const void *left, const void *right) {
    const Trial *a = *(Trial *const *)left;
    const Trial *b = *(Trial *const *)right;
    if (merit_of(a) != merit_of(b))
        return ORDER(merit_of(b), merit_of(a));
    return a->candidate.prior != b->candidate.prior ? ORDER(b->candidate.prior, a->candidate.prior)
                                                    : ORDER(a->order, b->order);
}

/* A test that is left slow may be one that another fault keeps from ending. */
static bool passes_all(const Trial *trial) {
    return trial->verdict.outcome == CHECK_PASSED && !trial->verdict.tests.is_slow;
}

/* Only a few that do alike survive, so that there is room for those that mend other tests. */
static Trials survivors_of(Arena *arena, const Trials *all) {
    Trials helpers = {0};
    for (size_t i = 0; i < all->count; i++)
        if (!passes_all(all->items[i]) && all->items[i]->verdict.tests.gain > 0)
            LIST_PUSH(arena, &helpers, all->items[i]);
    LIST_SORT(&helpers, most_merit_first);
    Trials survivors = {0};
    for (size_t i = 0; i < helpers.count && survivors.count < SURVIVORS; i++) {
        const TestScore *score = &helpers.items[i]->verdict.tests;
        size_t alike = 0;
        for (size_t j = 0; j < survivors.count; j++)
            alike += survivors.items[j]->verdict.tests.fixed_set == score->fixed_set &&
                     survivors.items[j]->verdict.tests.gain >= score->gain;
        if (alike < MOST_ALIKE)
            LIST_PUSH(arena, &survivors, helpers.items[i]);
    }
    return survivors;
}

static bool is_gene(const Breeder *breeder, const Trial *trial) {
    if (breeder->only_family && strcmp(trial->candidate.family, breeder->only_family) != 0)
        return false;
    bool does_not_build = trial->judged && !trial->verdict.tests.has_run;
    return strcmp(trial->candidate.family, "genetic") != 0 && !passes_all(trial) && !does_not_build;
}

/* What fails after a whole part is mended does not run that part, so an edit helps there only if it helps alone. */
static bool may_add_to(const Trial *parent, const Trial *gene) {
    const TestScore *own = &parent->verdict.tests;
    const TestScore *added = &gene->verdict.tests;
    return !own->is_whole_part || (added->gain > 0 && (added->reached_set & ~own->fixed_set));
}

/* Two faults can hide each other only from a test that runs both. */
static bool may_hide_each_other(const Trial *first, const Trial *second) {
    return !first->judged || !second->judged || (first->verdict.tests.reached_set & second->verdict.tests.reached_set);
}

static int likeliest_first(const void *left, const void *right) {
    const Trial *a = *(Trial *const *)left;
    const Trial *b = *(Trial *const *)right;
    return a->candidate.prior != b->candidate.prior ? ORDER(b->candidate.prior, a->candidate.prior)
                                                    : ORDER(a->order, b->order);
}

void breeding_propose(Breeder *breeder, const Round *round, Candidates *out) {
    Arena scratch = {0};
    Trials survivors = survivors_of(&scratch, round->trials);
    Trials genes = {0};
    for (size_t i = 0; i < round->trials->count; i++)
        if (is_gene(breeder, round->trials->items[i]))
            LIST_PUSH(&scratch, &genes, round->trials->items[i]);
    LIST_SORT(&genes, likeliest_first);

    for (size_t i = 0; i < survivors.count; i++) {
        const Trial *parent = survivors.items[i];
        double standing = sqrt(merit_of(parent)) / (double)(i + 1);
        for (size_t j = i + 1; j < survivors.count; j++)
            if (survivors.items[j]->verdict.tests.fixed_set & ~parent->verdict.tests.fixed_set ||
                !survivors.items[j]->verdict.tests.fixed)
                mate(breeder, parent, survivors.items[j], PROMISE_OF_A_CROSS * standing * merit_of(survivors.items[j]),
                     out);
        for (size_t j = 0; j < genes.count; j++) {
            double promise = PROMISE_OF_A_MUTANT * standing * genes.items[j]->candidate.prior;
            if (promise < round->floor)
                break;
            if (may_add_to(parent, genes.items[j]))
                mate(breeder, parent, genes.items[j], promise, out);
        }
    }
    for (size_t i = 0; i < MIN(genes.count, MOST_PAIRED); i++) {
        for (size_t j = 0; j < i; j++) {
            double promise =
                PROMISE_OF_A_BLIND_PAIR * genes.items[i]->candidate.prior * genes.items[j]->candidate.prior;
            if (promise >= round->floor && may_hide_each_other(genes.items[j], genes.items[i]))
                mate(breeder, genes.items[j], genes.items[i], promise, out);
        }
    }
    arena_release(&scratch);
}
