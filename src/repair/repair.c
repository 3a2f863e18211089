#include "repair/repair.h"

#include "base/clock.h"
#include "base/map.h"
#include "repair/rank.h"

#include <stdlib.h>

enum { ENOUGH_CHOICES = 3 };
static const double CLOSE_RIVAL = 0.65; /* as a part of the leader's prior */
static const double WEAK_PRIOR = 0.3;   /* too low to make another patch sure by agreeing with it */

typedef struct {
    Arena *arena;
    const Search *search;
    Findings *findings;
    Map cache; /* from a normalised patch to its Trial, so that no patch is judged twice */
} Loop;

static void note(const Loop *loop, const char *text) {
    Strings *notes = loop->search->task->notes;
    if (!strings_contain(notes, text))
        LIST_PUSH(loop->arena, notes, str_format(loop->arena, "%s", text));
}

static int by_score(const void *left, const void *right) {
    const Suspect *a = left;
    const Suspect *b = right;
    return (a->score < b->score) - (a->score > b->score);
}

static Suspects locate(const Loop *loop) {
    const Task *task = loop->search->task;
    Suspects found = {0};
    Error err;
    for (size_t i = 0; i < loop->search->locators.count; i++) {
        const Locator *locator = loop->search->locators.items[i];
        if (evidence_has(task->evidence, locator->needs) && !locator->locate(loop->arena, task, &found, &err))
            note(loop, str_format(loop->arena, "the locator '%s' failed: %s", locator->name, err.text));
    }
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, by_score);

    Suspects allowed = {0};
    for (size_t i = 0; i < found.count; i++) {
        if (project_may_patch(loop->arena, task->project, found.items[i].file, &err))
            LIST_PUSH(loop->arena, &allowed, found.items[i]);
        else if (i == 0)
            note(loop, err.text);
    }
    return allowed;
}

static bool may_patch(const Loop *loop, const Patch *patch) {
    Error ignored;
    for (size_t i = 0; i < patch->count; i++)
        if (!project_may_patch(loop->arena, loop->search->task->project, patch->items[i].file, &ignored))
            return false;
    return true;
}

/* Adds a candidate to `fresh`, unless its patch is known; then the better claim to it is kept. */
static void admit(Loop *loop, const Candidate *candidate, Trials *fresh) {
    void **slot = map_slot(loop->arena, &loop->cache, patch_key(loop->arena, &candidate->patch));
    Trial *trial = *slot;
    if (trial) {
        if (candidate->prior > trial->candidate.prior)
            trial->candidate = *candidate;
        return;
    }
    trial = ARENA_NEW(loop->arena, Trial, 1);
    *trial = (Trial){.candidate = *candidate, .order = loop->findings->trials.count};
    *slot = trial;
    LIST_PUSH(loop->arena, &loop->findings->trials, trial);
    LIST_PUSH(loop->arena, fresh, trial);
}

/* The generator's new trials, likeliest first. */
static Trials propose(Loop *loop, const Generator *generator, const Suspects *suspects) {
    Candidates candidates = {0};
    Error err;
    if (!generator->propose(loop->arena, loop->search->task, suspects, &candidates, &err))
        note(loop, str_format(loop->arena, "the generator '%s' failed: %s", generator->name, err.text));
    Trials fresh = {0};
    for (size_t i = 0; i < candidates.count; i++) {
        candidates.items[i].generator = generator->name;
        if (may_patch(loop, &candidates.items[i].patch))
            admit(loop, &candidates.items[i], &fresh);
    }
    rank_trials(&fresh);
    return fresh;
}

static bool judge_batch(const Loop *loop, Trial **trials, size_t count, Error *err) {
    Candidate *candidates = ARENA_NEW(loop->arena, Candidate, count);
    for (size_t i = 0; i < count; i++)
        candidates[i] = trials[i]->candidate;
    Batch batch = {candidates, ARENA_NEW(loop->arena, Verdict, count), count, loop->search->deadline};
    const Judge *judge = &loop->search->judge;
    if (!judge->judge(judge->self, loop->arena, &batch, err))
        return false;
    for (size_t i = 0; i < count; i++) {
        trials[i]->verdict = batch.verdicts[i];
        trials[i]->judged = true;
    }
    return true;
}

static bool time_is_left(const Loop *loop) {
    loop->findings->out_of_time = clock_now_ms() >= loop->search->deadline;
    return !loop->findings->out_of_time;
}

/* Of the trials that were judged and not yet offered, those of at least a level. */
static bool offer_best_first(const Loop *loop, Level least, Error *err) {
    const Taker *taker = &loop->search->taker;
    Findings *findings = loop->findings;
    rank_trials(&findings->trials);
    for (size_t i = 0; i < findings->trials.count && !findings->winner; i++) {
        Trial *trial = findings->trials.items[i];
        if (!trial->judged || trial->refusal || trial->level < least)
            continue;
        if (!taker->offer(taker->self, loop->arena, trial, err))
            return false;
        if (!trial->refusal)
            findings->winner = trial;
    }
    return true;
}

/* The next trial and its close rivals, which must be judged before it can be sure. */
static size_t batch_length(const Loop *loop, const Trials *trials, size_t first) {
    size_t count = 1;
    while (first + count < trials->count && count < loop->search->judge.batch_size &&
           trials->items[first + count]->candidate.prior >= trials->items[first]->candidate.prior * CLOSE_RIVAL)
        count++;
    return count;
}

/* Whether a trial with this prior could neither lead nor be among the choices that a person is shown. */
static bool is_outclassed(const Loop *loop, double prior) {
    Trials choices = rank_distinct(loop->arena, &loop->findings->trials, ENOUGH_CHOICES);
    size_t usable = 0;
    for (size_t i = 0; i < choices.count; i++)
        usable += !verdict_refutes(&choices.items[i]->verdict) && choices.items[i]->verdict.exact;
    return usable == ENOUGH_CHOICES && prior < WEAK_PRIOR;
}

/* A trial that is sure is offered at once, since those not yet judged have been counted as its rivals. */
static bool judge_until_settled(const Loop *loop, const Trials *trials, Error *err) {
    for (size_t done = 0; done < trials->count && !loop->findings->winner && time_is_left(loop);) {
        if (is_outclassed(loop, trials->items[done]->candidate.prior))
            break;
        size_t count = batch_length(loop, trials, done);
        if (!judge_batch(loop, trials->items + done, count, err) || !offer_best_first(loop, LEVEL_SURE, err))
            return false;
        done += count;
    }
    return true;
}

bool repair_search(Arena *arena, const Search *search, Findings *out, Error *err) {
    *out = (Findings){0};
    Loop loop = {.arena = arena, .search = search, .findings = out};
    Suspects suspects = locate(&loop);
    for (size_t i = 0; i < search->generators.count && !out->winner && time_is_left(&loop); i++) {
        const Generator *generator = search->generators.items[i];
        if (!evidence_has(search->task->evidence, generator->needs))
            continue;
        Trials fresh = propose(&loop, generator, &suspects);
        if (!judge_until_settled(&loop, &fresh, err) || !offer_best_first(&loop, LEVEL_ANY, err))
            return false;
    }
    return true;
}
