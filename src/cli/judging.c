#include "cli/judging.h"

#include "base/file.h"
#include "base/path.h"
#include "base/random.h"
#include "cli/batch_flags.h"
#include "cli/parse.h"
#include "cli/testing.h"
#include "cli/values.h"

/* A submission may take this long beside its search, for the first run of its tests and for confirming a patch. */
enum { SPARE_MS = 5 * 60 * 1000, SPARE_BUDGETS = 5, SPARE_TIMEOUTS = 16 };

static bool check_flags(const Options *options, Error *err) {
    static const char *const for_one_project[] = {"apply", "patch", "issue", "tasks"};
    for (size_t i = 0; i < COUNT(for_one_project); i++)
        if (flags_has(options, for_one_project[i]))
            return error_set(err, "--%s is only for 'darn fix'", for_one_project[i]);
    return true;
}

static void hide(Arena *arena, Seclusion *seclusion, const char *path) {
    if (path)
        strings_add_once(arena, &seclusion->hidden, path);
}

static const Seclusion *seclusion_for(Arena *arena, const Options *options, const Errand *errand) {
    Seclusion *seclusion = ARENA_NEW(arena, Seclusion, 1);
    *seclusion = errand->terms->seclusion;
    hide(arena, seclusion, errand->submission->path);
    hide(arena, seclusion, options->settings.store);
    hide(arena, seclusion, options->batch.cases_within ? NULL : options->tests.suite.plan.cases);
    for (size_t i = 0; i < options->tests.corpus.count; i++)
        hide(arena, seclusion, options->tests.corpus.items[i]);
    return seclusion;
}

/* It stays in the user's folder, so that a command such as --compare never finds a submission's file by accident. */
static bool mend(void *self, Arena *arena, const Errand *errand, Mending *out, HintLevel *level, Error *err) {
    Options *options = self;
    MendingSettings *settings = &options->tests;
    TestPlan *plan = &settings->suite.plan;
    if (!parse_more_options(arena, &cmd_fix, &errand->submission->words, options, err) || !check_flags(options, err))
        return false;
    Project *project = &options->settings.project;
    project->root = errand->root;
    strings_add_all(arena, &project->excludes, &errand->excludes);
    if (errand->ingredients)
        LIST_PUSH(arena, &settings->corpus, errand->ingredients);
    const char *cases = options->batch.cases_within;
    if (cases && !read_folder(arena, path_join(arena, errand->root, cases), &plan->cases, err))
        return error_wrap(err, "--cases");
    if (!testing_prepare(arena, options, false, err))
        return false;
    plan->folder = ".";
    plan->seclusion = errand->terms->is_trusted ? NULL : seclusion_for(arena, options, errand);
    settings->suite.jobs = errand->terms->workers;
    settings->slow_ms = MAX(settings->budget_ms / 2, plan->test_ms);
    settings->only_tests = errand->only_tests;
    settings->wants_lesson = false;
    settings->favour = errand->favour;
    settings->listener = errand->listener;
    *level = options->hint;
    return mending_run(arena, settings, out, err);
}

bool judging_terms(Arena *arena, Options *options, Terms *out, Error *err) {
    const BatchOptions *batch = &options->batch;
    *out = (Terms){.mender = {options, mend}, .is_trusted = batch->is_trusted, .workers = 1};
    if (!check_flags(options, err) || (!batch->is_trusted && !errand_can_confine(arena, err)))
        return false;
    if (batch->tests) {
        Bundle *tests = ARENA_NEW(arena, Bundle, 1);
        if (!bundle_read_tests(arena, batch->tests, tests, err))
            return error_wrap(err, "--tests");
        if (tests->files.count == 0)
            return error_set(err, "--tests: '%s' is empty", batch->tests);
        if (batch->cases_within && !path_is_folder(path_join(arena, batch->tests, batch->cases_within)))
            return error_set(err, "--cases: there is no '%s', here or in --tests", batch->cases_within);
        out->tests = tests;
    }
    /* A trained model is the user's, and never one that a submission brings. */
    options->settings.store = settings_store_folder(arena, &options->settings);
    out->most_ms =
        SPARE_MS + SPARE_BUDGETS * testing_budget_ms(options) + SPARE_TIMEOUTS * options->tests.suite.plan.test_ms;
    out->seclusion.shown = batch->shown;
    const char *hidden[] = {batch->tests, batch->intake.path, batch->out, batch->documents[FORMAT_HTML],
                            batch->documents[FORMAT_CSV]};
    for (size_t i = 0; i < COUNT(hidden); i++)
        hide(arena, &out->seclusion, hidden[i]);
    return true;
}

static uint64_t hash_words(uint64_t hash, const Strings *words) {
    for (size_t i = 0; i < words->count; i++)
        hash = hash_more(hash_more(hash, str_from(words->items[i])), str_from("\n"));
    return hash;
}

/* A script or a test that a command names in full, or a program of --compare's. */
static uint64_t hash_named_files(uint64_t hash, const char *text, bool runs_here) {
    Arena scratch = {0};
    for (Str rest = str_from(text ? text : ""); rest.len;) {
        const char *word = str_copy(&scratch, str_cut(&rest, ' ')).data;
        Str bytes;
        if ((runs_here || word[0] == '/') && path_is_file(word) && file_read(&scratch, word, &bytes, &(Error){0}))
            hash = hash_more(hash, bytes);
    }
    arena_release(&scratch);
    return hash;
}

static uint64_t hash_folder(uint64_t hash, const char *folder) {
    Arena scratch = {0};
    Bundle files;
    if (folder && bundle_read_tests(&scratch, folder, &files, &(Error){0}))
        hash = bundle_hash(hash, &files);
    arena_release(&scratch);
    return hash;
}

/* Folders count by what they hold, and not by where they are. */
uint64_t judging_basis(Arena *arena, const Options *options, const Terms *terms) {
    static const char *const idle[] = {"out",  "csv",   "html",  "json",    "shard", "shards", "slurm",
                                       "jobs", "tests", "cases", "commits", "store", NULL};
    Strings flags = batch_flags_words(arena, options, idle);
    uint64_t hash = hash_words(hash_words(HASH_START, &flags), &options->operands);
    for (size_t i = 0; i < options->operands.count; i++)
        hash = hash_named_files(hash, options->operands.items[i], false);
    hash = hash_named_files(hash, options->tests.suite.plan.build, false);
    hash = hash_named_files(hash, options->tests.suite.compare, true);
    if (terms->tests)
        hash = bundle_hash(hash, terms->tests);
    for (size_t i = 0; i < options->candidates.count; i++)
        hash = hash_named_files(hash, options->candidates.items[i], true);
    for (size_t i = 0; i < options->tests.corpus.count; i++)
        hash = hash_folder(hash, options->tests.corpus.items[i]);
    hash = hash_folder(hash, options->settings.model.prompts);
    if (options->batch.cases_within)
        return hash_more(hash, str_from(options->batch.cases_within));
    return hash_folder(hash, options->tests.suite.plan.cases);
}
