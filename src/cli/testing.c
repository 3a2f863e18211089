#include "cli/testing.h"

#include "base/interrupt.h"
#include "base/keys.h"
#include "base/path.h"
#include "cli/model_flags.h"
#include "cli/progress.h"
#include "live/launch.h"
#include "live/patch_file.h"
#include "report/mending.h"
#include "report/page.h"

#include <errno.h>

enum { USUAL_BUDGET_MS = 60000, LEAST_WHOLE_MS = 60000, WHOLE_FACTOR = 4 };

static bool check_options(const Options *options, Error *err) {
    const SuiteSettings *suite = &options->tests.suite;
    if (options->operands.count == 0) {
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

static bool complete_settings(Arena *arena, Options *options, Error *err) {
    Settings *common = &options->settings;
    Installation installation;
    const char *here = path_resolve(arena, ".");
    if (!here)
        return error_errno(err, errno, "cannot find the current folder");
    if (!check_options(options, err) || !launch_find_installation(arena, &installation, err) ||
        !flags_read_candidates(arena, options, err))
        return false;
    const char *warning = NULL; /* the report has it as a note */
    if (!model_flags_finish(arena, options, &warning, err))
        return false;
    if (common->patch_file && !patch_file_reset(arena, common, err))
        return error_wrap(err, "--patch");

    MendingSettings *settings = &options->tests;
    settings->generators = common->generators;
    settings->given = common->given;
    settings->budget_ms = options->has_budget ? common->budget_ms : USUAL_BUDGET_MS;
    settings->confidence = options->has_confidence ? common->confidence : LEVEL_LIKELY;
    TestPlan *plan = &settings->suite.plan;
    plan->project = &common->project;
    plan->folder = path_relative(arena, here, common->project.root);
    plan->command = options->operands.items;
    plan->runtimes = installation.runtimes;
    plan->seed = common->seed;
    plan->whole_ms = MAX(MAX(settings->budget_ms, plan->test_ms * WHOLE_FACTOR), LEAST_WHOLE_MS);

    settings->model = common->model;
    settings->wants_lesson = options->hint == HINT_WHY;
    if (settings->model.spec) {
        settings->budget_ms = options->has_budget ? common->budget_ms : MODEL_USUAL_BUDGET_MS;
        keys_withhold();
    }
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

bool testing_run(Arena *arena, Options *options, bool only_locates, Mending *out) {
    Error err = {0};
    *out = (Mending){0};
    bool ok = complete_settings(arena, options, &err);
    if (ok) {
        ProgressLine line;
        options->tests.only_locates = only_locates;
        options->tests.listener = progress_begin(&line, options->tests.budget_ms);
        options->tests.model_watch = (ModelWatch){&options->tests.listener, tell_of_model};
        interrupt_catch();
        ok = mending_run(arena, &options->tests, out, &err);
        progress_end(&line);
    }
    if (ok)
        return true;
    if (interrupt_is_pending())
        error_record(&err, 0, "interrupted before the tests had run");
    page_print_error(&err, "no files were changed");
    Buf page = {.arena = arena};
    report_mending_trouble(&page, out);
    page_print(&page, stderr);
    return false;
}
