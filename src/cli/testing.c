#include "cli/testing.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/keys.h"
#include "base/path.h"
#include "cli/issue_flags.h"
#include "cli/model_flags.h"
#include "cli/progress.h"
#include "live/launch.h"
#include "live/patch_file.h"
#include "report/mending.h"
#include "report/page.h"
#include "store/store.h"

#include <string.h>

enum { USUAL_BUDGET_MS = 60000, BUDGET_MS_IN_A_BATCH = 6000, LEAST_WHOLE_MS = 60000, WHOLE_FACTOR = 4 };

static bool check_options(const Options *options, Error *err) {
    const SuiteSettings *suite = &options->tests.suite;
    if (options->operands.count == 0 && (!has_issue(options) || suite->plan.cases)) {
        error_record(err, 0, "there is no command to run the tests with");
        return error_hint(err, "name it after the flags, as in: darn fix -- python3 -m pytest");
    }
    if (options->hint != HINT_FIX && (options->apply || options->settings.patch_file))
        return error_set(err, "%s would give away the patch that --hint=%s keeps back",
                         options->apply ? "--apply" : "--patch", hint_names[options->hint]);
    if (options->hint != HINT_FIX && options->settings.model.is_dry_run)
        return error_set(err, "--model-dry-run would give away the patch that --hint=%s keeps back",
                         hint_names[options->hint]);
    return !suite->compare || suite->plan.cases || error_set(err, "--compare is only for --cases");
}

bool testing_check(Arena *arena, const Options *options, Error *err) {
    Options copy = *options;
    const char *warning = NULL;
    return check_options(options, err) && model_flags_finish(arena, &copy, &warning, err);
}

int64_t testing_budget_ms(const Options *options) {
    return flags_budget_ms(options, options->batch.has_many_projects ? BUDGET_MS_IN_A_BATCH : USUAL_BUDGET_MS);
}

static bool complete_settings(Arena *arena, Options *options, Error *err) {
    Settings *common = &options->settings;
    Installation installation;
    if (!check_options(options, err) || !launch_find_installation(arena, &installation, err) ||
        !flags_read_candidates(arena, options, err))
        return false;
    const char *warning = NULL; /* the report has it as a note */
    if (!model_flags_finish(arena, options, &warning, err) || !issue_flags_finish(arena, options, err) ||
        !issue_flags_pin(arena, options, err))
        return false;
    if (common->patch_file && !patch_file_reset(arena, common, err))
        return error_wrap(err, "--patch");

    MendingSettings *settings = &options->tests;
    settings->generators = common->generators;
    settings->given = common->given;
    settings->store = settings_store_folder(arena, common);
    settings->budget_ms = testing_budget_ms(options);
    settings->may_outlast_budget = !flags_has(options, "budget");
    settings->confidence = flags_has(options, "confidence") ? common->confidence : LEVEL_LIKELY;
    TestPlan *plan = &settings->suite.plan;
    plan->project = &common->project;
    plan->folder = path_relative(arena, options->here, common->project.root);
    plan->command = options->operands.items;
    plan->runtimes = installation.runtimes;
    plan->seed = common->seed;
    int64_t given_ms = flags_has(options, "budget") ? settings->budget_ms : 0;
    plan->whole_ms = MAX(MAX(given_ms, plan->test_ms * WHOLE_FACTOR), LEAST_WHOLE_MS);

    settings->model = common->model;
    settings->wants_lesson = options->hint == HINT_WHY;
    if (settings->model.spec)
        keys_withhold();
    return true;
}

static void tell_of_model(void *self, const Model *model, const char *purpose, const char *prompt) {
    const Listener *listener = self;
    listener->tell(listener->self, "asking the model", purpose);
    if (model->settings->is_dry_run) {
        progress_end(listener->self);
        model_print_prompt(model, purpose, prompt);
    }
}

/* Without a store, the index is made afresh each time. */
static bool take_report(Arena *arena, Options *options, Error *err) {
    IssueOptions *issue = &options->issue;
    if (!file_read(arena, strcmp(issue->file, "-") == 0 ? "/dev/stdin" : issue->file, &issue->settings.report, err))
        return false;
    const char *folder = settings_store_folder(arena, &options->settings);
    Store *store = NULL;
    if (store_exists(arena, folder) || store_open(arena, folder, &store, &(Error){0}))
        issue->settings.cache = path_join(arena, folder, "index");
    store_close(store);
    return true;
}

bool testing_prepare(Arena *arena, Options *options, bool only_locates, Error *err) {
    if (!complete_settings(arena, options, err))
        return false;
    options->tests.only_locates = only_locates;
    if (options->issue.file && !take_report(arena, options, err))
        return error_wrap(err, "--issue");
    interrupt_catch();
    return true;
}

bool testing_search(Arena *arena, Options *options, IssueFindings *out, Error *err) {
    ProgressLine line;
    options->tests.listener = progress_begin(&line, options->tests.budget_ms);
    options->tests.model_watch = (ModelWatch){&options->tests.listener, tell_of_model};
    bool ok = has_issue(options) ? issue_run(arena, &options->issue.settings, &options->tests, out, err)
                                 : mending_run(arena, &options->tests, &out->mending, err);
    progress_end(&line);
    return ok;
}

bool testing_run(Arena *arena, Options *options, bool only_locates, IssueFindings *out) {
    Error err = {0};
    *out = (IssueFindings){0};
    if (testing_prepare(arena, options, only_locates, &err) && testing_search(arena, options, out, &err))
        return true;
    if (interrupt_is_pending())
        error_record(&err, 0, "interrupted before the %s", has_issue(options) ? "search had begun" : "tests had run");
    page_print_error(&err, "no files were changed");
    Buf page = {.arena = arena};
    report_mending_trouble(&page, &out->mending);
    page_print(&page, stderr);
    return false;
}
