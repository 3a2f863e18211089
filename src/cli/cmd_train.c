#include "base/interrupt.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "cli/registry.h"
#include "cli/values.h"
#include "live/launch.h"
#include "report/json.h"
#include "report/page.h"
#include "report/training.h"
#include "store/store.h"

/* More threads would each have too small a part of a batch. */
enum { USUAL_BUDGET_MS = 10 * 60 * 1000, MOST_THREADS = 4 };

static bool read_sources(Arena *arena, Options *options, Sources *out, Error *err) {
    const Project *project = &options->settings.project;
    Installation installation;
    if (!launch_find_installation(arena, &installation, err))
        return false;
    out->project = project;
    out->languages = &registry_parts()->languages;
    out->language = options->train.language;
    out->runtimes = installation.runtimes;
    out->corpus = options->tests.corpus;
    for (size_t i = 0; i < options->operands.count; i++) {
        const char *folder = NULL;
        if (!read_folder(arena, options->operands.items[i], &folder, err))
            return false;
        LIST_PUSH(arena, &out->folders, folder);
    }
    if (out->folders.count == 0)
        LIST_PUSH(arena, &out->folders, project->root);
    return true;
}

static bool train(Arena *arena, Options *options, Strings *notes, Training *out, Error *err) {
    TrainingSettings settings = {.sources.notes = notes, .store = settings_store_folder(arena, &options->settings)};
    settings.course =
        (CourseSettings){.seed = options->settings.seed,
                         .threads = MIN(options->tests.suite.jobs, MOST_THREADS),
                         .budget_ms = flags_has(options, "budget") ? options->settings.budget_ms : USUAL_BUDGET_MS,
                         .rate = options->train.rate,
                         .is_only_likelihood = options->train.is_only_likelihood};
    Store *store = NULL;
    if (!read_sources(arena, options, &settings.sources, err) || !store_open(arena, settings.store, &store, err))
        return false;
    store_close(store);
    interrupt_catch();
    ProgressLine line;
    settings.listener = progress_begin(&line, settings.course.budget_ms);
    bool ok = training_run(arena, &settings, out, err);
    progress_end(&line);
    return ok;
}

static Status run(Arena *arena, Options *options) {
    Strings notes = {0};
    Training training;
    Error err;
    bool ok = train(arena, options, &notes, &training, &err);
    Buf page = {.arena = arena};
    for (size_t i = 0; i < notes.count; i++)
        page_line(&page, "darn: %s", notes.items[i]);
    page_print(&page, stderr);
    if (!ok) {
        page_print_error(&err, "no model was changed");
    } else if (options->json) {
        report_json_print(report_json_training(arena, &training));
    } else {
        page = (Buf){.arena = arena};
        report_training(&page, &training);
        page_print(&page, stdout);
    }
    fflush(stdout);
    interrupt_pass_on();
    if (!ok)
        return STATUS_ERROR;
    return training.is_saved ? STATUS_FOUND : STATUS_NOT_FOUND;
}

const Command cmd_train = {
    .name = "train",
    .usage = "[DIR...]",
    .summary = "learn from your code how its lines are mended, for the generator 'seqgan'",
    .flags = FLAGS_TRAIN | FLAGS_STORE | FLAGS_JSON,
    .operands = TAKES_PATHS,
    .failure = STATUS_ERROR,
    .run = run,
};
