#include "suite/mending.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "model/lesson.h"
#include "repair/fuse.h"
#include "source/units.h"
#include "suite/confirm.h"
#include "suite/examine.h"

#include <string.h>

/* Code that does not load is mended one error at a time, and the tests are surveyed again after each. */
enum { MOST_STAGES = 8, MOST_CORPUS_FILES = 100000, BROKEN_SHARE = 3 };

typedef struct {
    Arena *arena;
    const MendingSettings *settings;
    Project project; /* with the patches of earlier stages in force */
    Suite suite;
    Model *model; /* or NULL */
    Evidence evidence;
    Findings findings;
    Patch first_texts;        /* of the files that earlier stages changed; only their names and `before` count */
    const Proposal *earlier;  /* what those stages did; or NULL */
    bool has_timed_out;       /* in a confirmation */
    const Trial *unconfirmed; /* the first that the user's own commands refused */
    Mending *out;
} Run;

static void tell(const Run *run, const char *stage, const char *detail) {
    backdrop_begin_stage(run->arena, &run->out->backdrop, stage);
    run->settings->listener.tell(run->settings->listener.self, stage, detail);
}

static void watch(void *self, const Findings *findings) {
    const Run *run = self;
    const Suite *suite = &run->suite;
    Arena scratch = {0};
    const TestScore *best = findings->fittest && findings->fittest->verdict.tests.gain > 0
                                ? &findings->fittest->verdict.tests
                                : &(TestScore){0};
    size_t tests = suite_all_tests(suite, &scratch).count;
    long passing = (long)(tests - suite->failing.count) + best->fixed - best->broken;
    tell(run, "trying patches",
         str_format(&scratch, "%zu tried  best passes %ld/%zu tests", suite->tried, passing, tests));
    arena_release(&scratch);
}

static bool vet(void *self, Trial *trial, Error *err) {
    const Run *run = self;
    const Veto *veto = &run->settings->veto;
    tell(run, "running the project's tests", NULL);
    if (!veto->check(veto->self, &trial->candidate.patch, &trial->refusal, err)) {
        trial->refusal = "darn was interrupted before the project's tests had run";
        return interrupt_is_pending();
    }
    trial->is_ruled_out = trial->refusal != NULL;
    trial->verdict.tests.broken += trial->is_ruled_out;
    return true;
}

static bool offer(void *self, Arena *arena, Trial *trial, Error *err) {
    (void)arena;
    Run *run = self;
    if (run->settings->only_locates)
        return true;
    if (trial->verdict.tests.is_slow && run->has_timed_out) {
        trial->refusal = "a test does not end in time";
        return true;
    }
    if (run->settings->veto.check && !vet(run, trial, err))
        return false;
    if (trial->refusal)
        return true;
    tell(run, "confirming a patch", NULL);
    Confirmation confirmation;
    Rigour rigour = {.is_strict = true, .limit_ms = trial->verdict.tests.is_slow ? run->settings->slow_ms : 0};
    if (!suite_confirm(&run->suite, &trial->candidate.patch, rigour, &confirmation, err)) {
        trial->refusal = "darn was interrupted before your command confirmed it";
        return interrupt_is_pending();
    }
    trial->refusal = confirmation.objection;
    if (trial->refusal && !run->unconfirmed && !trial->candidate.vouched)
        run->unconfirmed = trial;
    run->has_timed_out = run->has_timed_out || confirmation.has_timed_out;
    return true;
}

static Strings corpus_files(Run *run) {
    Strings files = {0};
    for (size_t i = 0; i < run->settings->corpus.count; i++) {
        const char *folder = run->settings->corpus.items[i];
        FolderEntries entries;
        Error err;
        if (!folder_list(run->arena, folder, workspace_may_enter, MOST_CORPUS_FILES, &entries, &err))
            suite_note(&run->suite, "--corpus: %s, and the rest were left out", err.text);
        for (size_t j = 0; j < entries.count; j++)
            if (S_ISREG(entries.items[j].status.st_mode) &&
                language_has_file(run->suite.language, entries.items[j].name))
                LIST_PUSH(run->arena, &files, path_join(run->arena, folder, entries.items[j].name));
    }
    return files;
}

static bool needs_trials(const Locators *locators) {
    for (size_t i = 0; i < locators->count; i++)
        if (locators->items[i]->needs_trials)
            return true;
    return false;
}

/* Mutants have to be made somewhere, and a model has to be shown something, so such locators borrow the others'
 * suspects. */
static Locators guides_for(const Run *run, const Locators *chosen) {
    for (size_t i = 0; i < chosen->count; i++)
        if (!chosen->items[i]->needs_trials && !chosen->items[i]->reason)
            return *chosen;
    Locators guides = {0};
    const Locators *all = &run->settings->parts->locators;
    for (size_t i = 0; i < all->count; i++) {
        const Locator *locator = all->items[i];
        bool is_wanted = locator->reason ? strings_contain(&run->settings->locators, locator->name)
                                         : !locator->needs_trials || needs_trials(chosen);
        if (is_wanted)
            LIST_PUSH(run->arena, &guides, locator);
    }
    return guides;
}

static bool search(Run *run, Error *err) {
    const MendingSettings *settings = run->settings;
    Suite *suite = &run->suite;
    run->evidence = suite_evidence(suite);
    Task task = {.project = &run->project,
                 .plan = &suite->settings.plan,
                 .language = suite->language,
                 .evidence = &run->evidence,
                 .shelf = &suite->shelf,
                 .typing = suite_typing(suite),
                 .given = settings->given,
                 .corpus = corpus_files(run),
                 .store = settings->store,
                 .model = run->model,
                 .notes = &run->out->notes,
                 .report = settings->report};
    if (!task_pin(run->arena, &task, &settings->pins, err))
        return false;
    Locators chosen = parts_locators(run->arena, settings->parts, &settings->locators);
    Search search = {.task = &task,
                     .locators = guides_for(run, &chosen),
                     .generators = parts_generators(run->arena, settings->parts, &settings->generators),
                     .judge = suite_judge(suite),
                     .taker = {run, offer, watch, settings->veto.check ? vet : NULL},
                     .deadline = suite->settings.plan.deadline,
                     .pace = settings->only_locates || suite->survey.is_broken ? &pace_glance : &pace_gather};
    search.only_locates = settings->only_locates;
    search.favour = settings->favour;
    search.confidence = search.pace == &pace_gather ? settings->confidence : LEVEL_ANY;
    if (suite->survey.is_broken && !run->model) /* with one, the loop shares the time out */
        search.deadline -= clock_left_ms(search.deadline) * (BROKEN_SHARE - 1) / BROKEN_SHARE;
    if (settings->only_locates && !needs_trials(&search.locators))
        search.generators.count = 0;
    else
        tell(run, "trying patches", NULL);
    bool ok = repair_search(run->arena, &search, &run->findings, err) || interrupt_is_pending();
    if (search.locators.count != chosen.count)
        run->findings.suspects =
            fuse_locators(run->arena, &task, &chosen, &run->findings.trials, &run->findings.reasoning);
    const Trial *winner = run->findings.winner;
    run->out->explanation = run->findings.reasoning.explanation;
    if (winner && run->model && settings->wants_lesson)
        run->out->explanation = lesson_on(&task, &run->findings.suspects, &winner->candidate.patch);
    else if (winner && !settings->only_locates)
        run->out->explanation = NULL;
    return ok;
}

static bool explain_nothing_fails(const Run *run, Error *err) {
    const Survey *survey = &run->suite.survey;
    const char *command = command_text(run->arena, run->suite.settings.plan.command);
    size_t named = survey->tests_seen > 1 ? survey->tests_seen : survey->tests.count - !run->suite.cases.count;
    if (suite_has_flaky(&run->suite))
        return error_set(err, "there is nothing to repair: only flaky tests fail");
    if (survey->is_doubted && !run->suite.cases.count) {
        run->out->output = survey->output;
        return error_set(err, "'%s' exits with 0, though its tests fail or do not all run", command);
    }
    run->out->is_passing = true;
    run->out->language = run->suite.language->name;
    run->out->tests = named ? named : run->suite.cases.count;
    if (named)
        return error_set(err, "there is nothing to repair: none of the %zu tests fails", named);
    run->out->output = survey->output;
    return error_set(err, "there is nothing to repair: '%s' exits with 0, and names no test that it ran", command);
}

static bool check_survey(const Run *run, Error *err) {
    const Survey *survey = &run->suite.survey;
    const TestPlan *plan = &run->suite.settings.plan;
    if (survey->trouble) {
        run->out->output = survey->output;
        error_record(err, 0, "%s", survey->trouble);
        return error_hint(err, "%s", survey->remedy ? survey->remedy : "");
    }
    if (survey->has_no_tests) {
        run->out->output = survey->output;
        return error_set(err, "no test was run: '%s' finds none", command_text(run->arena, plan->command));
    }
    if (survey->is_broken && !survey->evidence.diagnostics.count && !survey->places.count) {
        run->out->output = survey->output;
        if (plan->build)
            return error_set(err, "the build is broken already, and not in a source that darn may patch");
        return error_set(err,
                         "no test was run: they cannot be loaded, for a reason that is not in the project's sources");
    }
    return run->suite.failing.count || explain_nothing_fails(run, err);
}

static bool survey(Run *run, Error *err) {
    tell(run, "running the tests", NULL);
    run->suite.settings.plan.deadline = CLOCK_NEVER;
    return suite_survey(&run->suite, &run->settings->parts->languages, err) && check_survey(run, err);
}

static void note_failure(const Run *run) {
    const Suite *suite = &run->suite;
    Mending *out = run->out;
    out->language = suite->language->name;
    out->is_broken = suite->survey.is_broken;
    out->diagnostics = suite->survey.evidence.diagnostics;
    out->tests = suite_all_tests(suite, run->arena).count;
    for (size_t i = 0; i < suite->survey.tests.count; i++)
        if (test_counts(&suite->survey.tests.items[i]) && test_fails(suite->survey.tests.items[i].result.status))
            LIST_PUSH(run->arena, &out->failing, suite->survey.tests.items[i]);
}

static void put_in_force(Arena *arena, SourceTexts *texts, const Patch *patch) {
    for (const FilePatch *part = patch->items; part < patch->items + patch->count; part++)
        *texts = texts_with(arena, texts, (SourceText){part->file, patch_after(arena, part)});
}

/* With what earlier stages did. */
static Proposal *proposal_of(Run *run, const Trial *trial) {
    Arena *arena = run->arena;
    Proposal *proposal = ARENA_NEW(arena, Proposal, 1);
    const Candidate *candidate = &trial->candidate;
    const Proposal *earlier = run->earlier;
    *proposal = (Proposal){
        .generator = candidate->generator,
        .family = candidate->family,
        .summary = earlier ? str_format(arena, "%s; %s", earlier->summary, candidate->summary) : candidate->summary,
        .prior = candidate->prior,
        .level = trial->level,
        .alarm = candidate->alarm,
        .vouched = candidate->vouched,
        .verdict = trial->verdict,
        .refusal = trial->verdict.outcome == CHECK_PASSED ? trial->refusal : NULL,
        .mistake = candidate_join_texts(arena, earlier ? earlier->mistake : NULL, candidate->mistake),
    };
    for (size_t i = 0; earlier && i < earlier->places.count; i++)
        LIST_PUSH(arena, &proposal->places, earlier->places.items[i]);
    locations_add_edited(&run->suite.shelf, run->suite.language, &candidate->patch, &proposal->places);
    SourceTexts texts = run->project.patched;
    put_in_force(arena, &texts, &candidate->patch);
    for (size_t i = 0; i < texts.count; i++) {
        const char *file = texts.items[i].file;
        const FilePatch *first = patch_find(&run->first_texts, file);
        patch_add_change(arena, &proposal->patch, file, (first ? first : patch_find(&candidate->patch, file))->before,
                         texts.items[i].text);
    }
    return proposal;
}

static void note_rival(Run *run, const Trial *leader) {
    const Findings *findings = &run->findings;
    for (size_t i = 0; i < findings->finalists.count && !run->out->rival; i++) {
        const Trial *other = findings->finalists.items[i];
        if (other == leader || other->refusal || verdicts_agree(&other->verdict, &leader->verdict))
            continue;
        run->out->rival = proposal_of(run, other);
        run->out->difference = examine_difference(&run->suite, leader, other);
    }
}

static void note_findings(Run *run) {
    const Findings *findings = &run->findings;
    Mending *out = run->out;
    out->tried = run->suite.tried;
    out->out_of_time = findings->out_of_time;
    out->may_go_further = run->settings->confidence != LEVEL_ANY && !run->suite.survey.is_broken;
    out->passed = 0;
    for (size_t i = 0; i < findings->trials.count; i++) {
        const Trial *trial = findings->trials.items[i];
        out->passed += trial->verdict.outcome == CHECK_PASSED;
        if (trial->candidate.vouched && trial->judged && trial != findings->winner &&
            (trial->refusal || trial->verdict.detail))
            suite_note(&run->suite, "'%s' was not taken: %s", trial->candidate.summary,
                       trial->refusal ? trial->refusal : trial->verdict.detail);
    }
    out->locations = locations_of_suspects(&run->suite.shelf, run->suite.language, &findings->suspects);
    backdrop_set_findings(&out->backdrop, &run->suite.shelf, &run->evidence, &findings->suspects);
    if (findings->winner) {
        out->repair = proposal_of(run, findings->winner);
        backdrop_add_patch(run->arena, &out->backdrop, &out->repair->patch);
        out->partial = NULL;
        note_rival(run, findings->winner);
    } else if (run->unconfirmed) {
        out->partial = proposal_of(run, run->unconfirmed);
    } else if (findings->finalists.count && findings->finalists.items[0]->level < run->settings->confidence) {
        out->partial = proposal_of(run, findings->finalists.items[0]);
        out->is_unsure = true;
        note_rival(run, findings->finalists.items[0]);
    } else if (findings->fittest && findings->fittest->verdict.tests.gain > 0 &&
               (findings->fittest->verdict.tests.fixed || run->suite.survey.is_broken)) {
        out->partial = proposal_of(run, findings->fittest);
    }
}

static bool has_next_stage(const Run *run) {
    const Trial *fittest = run->findings.fittest;
    return run->suite.survey.is_broken && !run->findings.winner && !run->settings->only_locates && fittest &&
           fittest->verdict.tests.gain > 0 && !interrupt_is_pending();
}

static void begin_next_stage(Run *run) {
    const Candidate *step = &run->findings.fittest->candidate;
    run->earlier = proposal_of(run, run->findings.fittest);
    for (size_t i = 0; i < step->patch.count; i++)
        if (!patch_find(&run->first_texts, step->patch.items[i].file))
            LIST_PUSH(run->arena, &run->first_texts, step->patch.items[i]);
    put_in_force(run->arena, &run->project.patched, &step->patch);
    run->suite.examined = (Trials){0};
    run->unconfirmed = NULL;
}

static int64_t deadline_of_search(const MendingSettings *settings, int64_t start) {
    int64_t usual = start + settings->budget_ms;
    int64_t now = clock_now_ms();
    return settings->may_outlast_budget ? MAX(usual, now + now - start) : usual;
}

static bool run_stages(Run *run, Error *err) {
    int64_t start = clock_now_ms();
    if (!survey(run, err))
        return false;
    int64_t deadline = deadline_of_search(run->settings, start);
    if (run->model)
        model_set_deadline(run->model, deadline);
    note_failure(run);
    if (run->settings->only_tests)
        return true;
    for (int stage = 1;; stage++) {
        run->suite.settings.plan.deadline = deadline;
        if (!search(run, err))
            return false;
        note_findings(run);
        if (stage == MOST_STAGES || !has_next_stage(run) || !clock_left_ms(deadline))
            return true;
        begin_next_stage(run);
        Error setback;
        if (!survey(run, &setback)) {
            suite_note(&run->suite, "with the best patch in place, %s", setback.text);
            return true;
        }
    }
}

bool mending_run(Arena *arena, const MendingSettings *settings, Mending *out, Error *err) {
    *out = (Mending){0};
    Run *run = ARENA_NEW(arena, Run, 1);
    *run = (Run){.arena = arena, .settings = settings, .project = *settings->suite.plan.project, .out = out};
    SuiteSettings suite = settings->suite;
    suite.plan.project = &run->project;
    if (settings->only_locates) {
        Locators locators = parts_locators(arena, settings->parts, &settings->locators);
        suite.jobs = needs_trials(&locators) ? suite.jobs : 1;
    }
    run->model = settings->opened_model;
    if (!run->model)
        run->model = model_open(arena, &settings->model, &out->notes, settings->model_watch);
    bool ok = suite_open(arena, &suite, &out->notes, &run->suite, err) && run_stages(run, err);
    out->transcript = model_transcript(run->model);
    suite_close(&run->suite);
    return ok;
}
