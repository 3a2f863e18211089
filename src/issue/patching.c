/* From the suspects to a patch. With a reproduction it is a repair from one failing test. Without, a model's patches
 * can only be shown to break nothing. */
#include "base/clock.h"
#include "base/interrupt.h"
#include "issue/attempt.h"
#include "issue/dossier.h"
#include "issue/guard.h"
#include "issue/rehearsal.h"
#include "repair/repair.h"

#include <string.h>

/* However long locating took, the search has one part in so many of the budget. */
enum { LEAST_SHARE_OF_THE_SEARCH = 3 };

static int64_t time_for_search(const Dossier *dossier) {
    return MAX(clock_left_ms(dossier->deadline), dossier->settings->budget_ms / LEAST_SHARE_OF_THE_SEARCH);
}

static bool check_with_guard(void *self, const Patch *patch, const char **objection, Error *err) {
    return guard_check(self, patch, objection, err);
}

static bool mend_reproduction(Dossier *dossier, Guard *guard, Error *err) {
    Arena *arena = dossier->arena;
    const Reproduction *reproduction = &dossier->reproduction;
    Parts parts = *dossier->settings->parts;
    parts.languages = reproduction->languages;
    MendingSettings settings = *dossier->settings;
    settings.suite = attempt_settings(arena, &settings.suite, &reproduction->example);
    settings.parts = &parts;
    settings.budget_ms = time_for_search(dossier);
    settings.report = &dossier->told;
    settings.opened_model = dossier->model;
    settings.model.spec = NULL;
    settings.veto = (Veto){guard, check_with_guard};
    dossier->told.has_only_a_crash = reproduction->by == REPRODUCED_BY_EXAMPLE && !reproduction->has_own_check;

    if (dossier->told.has_only_a_crash && strings_contain(&settings.generators, "templates")) {
        dossier_tell(dossier, "looking into the crash");
        dossier->told.for_crash =
            rehearsal_suggestions(arena, &settings.suite.plan, parts.languages.items[0], settings.budget_ms / 2);
        settings.budget_ms = time_for_search(dossier);
    }

    Mending *mending = &dossier->out->mending;
    Locations suspects = mending->locations;
    bool ok = mending_run(arena, &settings, mending, err);
    mending->locations = mending->locations.count ? mending->locations : suspects;
    if (!ok && reproduction->by == REPRODUCED_BY_MODEL && !interrupt_is_pending()) {
        dossier_note(dossier, "the model's test was given up: %s", err->text);
        dossier->reproduction = (Reproduction){0};
        return true;
    }
    if (!ok)
        return false;
    const char *whose =
        reproduction->by == REPRODUCED_BY_EXAMPLE ? "the report's example" : "a test that the model wrote";
    for (size_t i = 0; i < mending->failing.count; i++) {
        mending->failing.items[i].name = whose;
        mending->failing.items[i].detail = reproduction->failure;
    }
    if (mending->repair)
        mending->checks = str_format(arena, "%s fails without it, and not with it; %s", whose, guard_phrase(guard));
    return true;
}

typedef struct {
    Desk *desk;
    Guard *guard;
} Weighing;

static bool adds_syntax_error(Arena *arena, Shelf *shelf, const Patch *patch) {
    for (const FilePatch *part = patch->items; part < patch->items + patch->count; part++) {
        const SourceFile *before = shelf_get(shelf, part->file);
        const Node *after = tree_parse(arena, shelf->grammar, patch_after(arena, part));
        if (node_find(after, NODE_ERROR) && before && !node_find(before->root, NODE_ERROR))
            return true;
    }
    return false;
}

static bool judge_by_guard(void *self, Arena *arena, const Batch *batch, Error *err) {
    const Weighing *weighing = self;
    for (size_t i = 0; i < batch->count; i++) {
        const Patch *patch = &batch->candidates[i].patch;
        const char *objection = "it has a syntax error";
        if (!adds_syntax_error(arena, &weighing->desk->shelf, patch) &&
            !guard_check(weighing->guard, patch, &objection, err))
            return interrupt_is_pending();
        batch->verdicts[i] = (Verdict){.outcome = objection ? CHECK_FAILED : CHECK_PASSED,
                                       .detail = objection,
                                       .tests = {.has_run = true, .broken = objection != NULL}};
    }
    return true;
}

static bool take_any(void *self, Arena *arena, Trial *trial, Error *err) {
    (void)self, (void)arena, (void)trial, (void)err;
    return true;
}

static void keep_unconfirmed(Dossier *dossier, Desk *desk, const Guard *guard, const Trial *winner) {
    const Candidate *candidate = &winner->candidate;
    Proposal *proposal = ARENA_NEW(dossier->arena, Proposal, 1);
    *proposal = (Proposal){.patch = candidate->patch,
                           .generator = candidate->generator,
                           .summary = candidate->summary,
                           .prior = candidate->prior,
                           .vouched = candidate->vouched,
                           .verdict = winner->verdict,
                           .alarm = candidate->alarm};
    locations_add_edited(&desk->shelf, desk->task.language, &candidate->patch, &proposal->places);
    Mending *mending = &dossier->out->mending;
    bool is_wanted = dossier->settings->confidence == LEVEL_ANY;
    mending->repair = is_wanted ? proposal : NULL;
    mending->partial = is_wanted ? NULL : proposal;
    mending->rival = NULL;
    mending->is_unconfirmed = true;
    const char *lack =
        dossier->reproduction.by ? "no patch passes the test that the model wrote" : "nothing reproduced the bug";
    mending->checks = str_format(dossier->arena, "unconfirmed: %s; %s", lack, guard_phrase(guard));
}

static bool mend_blindly(Dossier *dossier, Desk *desk, Guard *guard, Error *err) {
    Arena *arena = dossier->arena;
    const MendingSettings *settings = dossier->settings;
    Weighing weighing = {desk, guard};
    Strings locators = {0};
    LIST_PUSH(arena, &locators, "report");
    Search search = {.task = &desk->task,
                     .locators = parts_locators(arena, settings->parts, &locators),
                     .generators = parts_generators(arena, settings->parts, &settings->generators),
                     .judge = {.self = &weighing, .batch_size = 1, .judge = judge_by_guard},
                     .taker = {.offer = take_any},
                     .deadline = clock_now_ms() + time_for_search(dossier),
                     .pace = &pace_gather};
    if (dossier->model)
        model_set_deadline(dossier->model, search.deadline);
    Findings findings;
    if (!repair_search(arena, &search, &findings, err))
        return false;
    Mending *mending = &dossier->out->mending;
    mending->tried += findings.judged;
    mending->out_of_time = findings.out_of_time;
    for (size_t i = 0; i < findings.trials.count && !findings.winner; i++)
        if (findings.trials.items[i]->verdict.detail)
            dossier_note(dossier, "a patch was rejected: %s", findings.trials.items[i]->verdict.detail);
    if (findings.winner)
        keep_unconfirmed(dossier, desk, guard, findings.winner);
    return true;
}

/* A model's test may itself be wrong. The report's own example is not. */
static bool search(Dossier *dossier, Desk *desk, Guard *guard, Error *err) {
    const Mending *mending = &dossier->out->mending;
    if (!dossier->reproduction.by && dossier->model && !dossier->model->is_spent)
        snippets_ask_for_test(dossier, desk);
    if (dossier->reproduction.by && !mend_reproduction(dossier, guard, err))
        return false;
    if (mending->repair || mending->is_unsure || dossier->reproduction.by == REPRODUCED_BY_EXAMPLE ||
        interrupt_is_pending())
        return true;
    return mend_blindly(dossier, desk, guard, err);
}

bool patching_run(Dossier *dossier, Desk *desk, Error *err) {
    const MendingSettings *settings = dossier->settings;
    if (!dossier->reproduction.by && !dossier->model && !settings->given.count) {
        bool has_more = dossier->report.blocks.count && !dossier->issue->runs_snippets;
        dossier_note(dossier, "a repair needs a --model, or an example in the report that crashes%s",
                     has_more ? "; --run-snippets tries the code that it has" : "");
        return true;
    }
    Guard guard = {0};
    dossier_tell(dossier, "running the tests");
    bool ok = guard_open(dossier->arena, &settings->suite, desk->task.language, &guard, err);
    if (!ok)
        dossier->out->mending.output = guard.before.executed.output;
    ok = ok && search(dossier, desk, &guard, err);
    guard_close(&guard);
    return ok;
}
