#include "repair/ledger.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "repair/fuse.h"

#include <math.h>
#include <string.h>

/* The generator of the user's own patches always runs. */
enum { ALONE_WITH_THE_GIVEN = 2 };
static const double URGENCY_OF_A_SECOND_TRY = 0.02;

/* Files share the cache with patches, whose keys all have a line break. */
static bool may_patch_file(Ledger *ledger, const char *file) {
    static bool answers[] = {false, true};
    void **slot = map_slot(ledger->arena, &ledger->cache, str_from(file));
    Error ignored;
    if (!*slot)
        *slot = &answers[project_may_patch(ledger->arena, ledger->search->task->project, file, &ignored)];
    return *(const bool *)*slot;
}

/* A dear candidate waits for cheaper ones, though not in full proportion: a rival would go unseen. */
static double urgency_of(const Ledger *ledger, const Candidate *candidate) {
    const Judge *judge = &ledger->search->judge;
    const double *favour = candidate->family ? map_find(&ledger->search->favour, str_from(candidate->family)) : NULL;
    return candidate_promise(candidate) * (favour ? *favour : 1) /
           (judge->cost ? sqrt(judge->cost(judge->self, candidate)) : 1);
}

/* What a template also writes is not a model's own idea, and needs no alarm. */
static void propose_again(const Ledger *ledger, Trial *trial, const Candidate *candidate) {
    Candidate lesser = *candidate;
    if (candidate->prior > trial->candidate.prior) {
        lesser = trial->candidate;
        trial->candidate = *candidate;
        trial->candidate.needs_patience = lesser.needs_patience;
    }
    if (!lesser.is_guess && !trial->candidate.is_guess)
        return;
    if (!trial->echo && strcmp(lesser.family, trial->candidate.family) != 0) {
        Candidate *echo = ARENA_NEW(ledger->arena, Candidate, 1);
        *echo = lesser;
        trial->echo = echo;
    }
    if (trial->echo && !trial->echo->is_guess) {
        trial->candidate.alarm = NULL;
        trial->candidate.confined = trial->echo->confined;
        trial->candidate.mistake = trial->echo->mistake;
    }
}

Trial *ledger_admit(Ledger *ledger, const Candidate *candidate) {
    for (size_t i = 0; i < candidate->patch.count; i++)
        if (!may_patch_file(ledger, candidate->patch.items[i].file))
            return NULL;
    void **slot = map_slot(ledger->arena, &ledger->cache, patch_key(ledger->arena, &candidate->patch));
    Trial *trial = *slot;
    if (!trial) {
        trial = ARENA_NEW(ledger->arena, Trial, 1);
        *trial = (Trial){.candidate = *candidate, .order = ledger->findings->trials.count};
        *slot = trial;
        LIST_PUSH(ledger->arena, &ledger->findings->trials, trial);
        LIST_PUSH(ledger->arena, &ledger->waiting, trial);
    } else {
        propose_again(ledger, trial, candidate);
    }
    if (!trial->judged && !trial->candidate.needs_patience)
        trial->urgency = MAX(trial->urgency, urgency_of(ledger, candidate));
    return trial;
}

Trials ledger_propose(Ledger *ledger, const Generator *generator, Round round) {
    const Task *task = ledger->search->task;
    round.suspects = ledger->findings->suspects;
    round.trials = &ledger->findings->trials;
    round.floor = ledger->floor;
    round.is_alone = ledger->search->generators.count <= ALONE_WITH_THE_GIVEN;
    round.judge = &ledger->search->judge;
    Candidates candidates = {0};
    Error err;
    if (!generator->propose(ledger->arena, task, &round, &candidates, &err))
        task_note(ledger->arena, task,
                  str_format(ledger->arena, "the generator '%s' failed: %s", generator->name, err.text));
    Trials admitted = {0};
    for (size_t i = 0; i < candidates.count; i++) {
        candidates.items[i].generator = generator->name;
        Trial *trial = ledger_admit(ledger, &candidates.items[i]);
        if (trial)
            LIST_PUSH(ledger->arena, &admitted, trial);
    }
    ledger_sort_waiting(ledger);
    return admitted;
}

void ledger_locate(const Ledger *ledger) {
    const Search *search = ledger->search;
    Findings *findings = ledger->findings;
    findings->suspects =
        fuse_locators(ledger->arena, search->task, &search->locators, &findings->trials, &findings->reasoning);
}

Trial *ledger_find(const Ledger *ledger, const Patch *patch) {
    return map_find(&ledger->cache, patch_key(ledger->arena, patch));
}

static int most_urgent_first(const void *left, const void *right) {
    const Trial *a = *(Trial *const *)left;
    const Trial *b = *(Trial *const *)right;
    if (a->urgency != b->urgency)
        return ORDER(b->urgency, a->urgency);
    size_t a_size = a->candidate.vouched ? 0 : patch_size(&a->candidate.patch);
    size_t b_size = b->candidate.vouched ? 0 : patch_size(&b->candidate.patch);
    return a_size != b_size ? ORDER(a_size, b_size) : ORDER(a->order, b->order);
}

void ledger_sort_waiting(Ledger *ledger) {
    LIST_SORT(&ledger->waiting, most_urgent_first);
}

/* Nearly all such patches loop, and a second try is dear. So it waits, but comes before the search gives up. */
static void put_off(const Ledger *ledger, Trial *trial) {
    const Pace *pace = ledger->search->pace;
    double last_floor = pace->last_floor ? pace->last_floor(ledger) : 0;
    trial->candidate.needs_patience = true;
    trial->urgency = MAX(trial->urgency * URGENCY_OF_A_SECOND_TRY, MIN(trial->urgency, last_floor));
}

/* One that makes every test end takes the place of those that leave one slow, and its rivals are yet to be found. */
static bool is_first_of_its_kind(const Trials *passed) {
    bool is_slow = passed->items[passed->count - 1]->verdict.tests.is_slow;
    for (size_t i = 0; i + 1 < passed->count; i++)
        if (is_slow || !passed->items[i]->verdict.tests.is_slow)
            return false;
    return true;
}

static void record(Ledger *ledger, Trial *trial, const Verdict *verdict) {
    Findings *findings = ledger->findings;
    if (verdict->tests.is_cut_short) {
        put_off(ledger, trial);
        return;
    }
    trial->verdict = *verdict;
    trial->judged = true;
    findings->judged++;
    if (!findings->fittest || trial_is_fitter(trial, findings->fittest))
        findings->fittest = trial;
    if (verdict->outcome != CHECK_PASSED)
        return;
    trial->support = trial->candidate.prior; /* until it is weighed against the others */
    LIST_PUSH(ledger->arena, &ledger->passed, trial);
    if (is_first_of_its_kind(&ledger->passed))
        ledger->first_pass_ms = clock_now_ms();
}

static void drop_judged(Trials *trials) {
    size_t kept = 0;
    for (size_t i = 0; i < trials->count; i++)
        if (!trials->items[i]->judged)
            trials->items[kept++] = trials->items[i];
    trials->count = kept;
}

bool ledger_judge(Ledger *ledger, Trial *const *trials, size_t count, Error *err) {
    const Search *search = ledger->search;
    Arena scratch = {0};
    Candidate *candidates = ARENA_NEW(&scratch, Candidate, count);
    for (size_t i = 0; i < count; i++)
        candidates[i] = trials[i]->candidate;
    Batch batch = {candidates, ARENA_NEW(&scratch, Verdict, count), count, search->deadline};
    bool ok = search->judge.judge(search->judge.self, ledger->arena, &batch, err);
    for (size_t i = 0; ok && i < count; i++)
        record(ledger, trials[i], &batch.verdicts[i]);
    arena_release(&scratch);
    drop_judged(&ledger->waiting);
    ledger_sort_waiting(ledger);
    if (search->taker.watch)
        search->taker.watch(search->taker.self, ledger->findings);
    return ok;
}

bool ledger_holds_back(const Ledger *ledger, const Trial *trial) {
    return ledger->awaits_model && trial->level < LEVEL_SURE && !trial->candidate.vouched && !trial->is_backed_by_model;
}

bool ledger_offer(const Ledger *ledger, const Trials *trials, Level least, Error *err) {
    const Taker *taker = &ledger->search->taker;
    for (size_t i = 0; i < trials->count && !ledger->findings->winner; i++) {
        Trial *trial = trials->items[i];
        if (!trial->judged || trial->refusal || trial->level < least)
            continue;
        if (ledger_holds_back(ledger, trial))
            break;
        trial->refused_level = trial->level;
        if (!taker->offer(taker->self, ledger->arena, trial, err))
            return false;
        if (!trial->refusal)
            ledger->findings->winner = trial;
    }
    return true;
}

bool ledger_has_time(const Ledger *ledger) {
    ledger->findings->out_of_time = clock_now_ms() >= ledger->search->deadline;
    return !ledger->findings->out_of_time && !interrupt_is_pending();
}
