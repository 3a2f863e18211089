#include "cli/tasks.h"

#include "base/interrupt.h"
#include "base/scratch.h"
#include "base/text.h"
#include "cli/testing.h"
#include "issue/tasks.h"
#include "report/issue.h"
#include "report/json.h"
#include "report/mending.h"
#include "report/page.h"
#include "source/diff.h"

typedef struct {
    const Options *options;
    const char *scratch;
    bool has_found, has_failed;
} Series;

static bool investigate(Arena *arena, const Series *series, const BenchTask *task, IssueFindings *out, Error *err) {
    Options options = *series->options;
    Project *project = &options.settings.project;
    if (!tasks_check_out(arena, task, options.issue.repos, project->root, series->scratch, &project->root, err))
        return false;
    options.tests.suite.plan.project = project;
    options.tests.suite.plan.folder = ".";
    options.issue.settings.report = task->report;
    options.issue.settings.cache = str_format(arena, "%s.index", project->root);
    return testing_search(arena, &options, out, err);
}

/* With the three fields that SWE-bench's harness reads. A benchmark wants a patch however unsure. */
static json_t *prediction_of(Arena *arena, const IssueFindings *findings, const char *error) {
    const Mending *mending = &findings->mending;
    const Proposal *best = mending->repair;
    if (!best && (mending->is_unconfirmed || mending->is_unsure))
        best = mending->partial;
    const char *model = mending->transcript.model;
    const char *status = best && !mending->repair ? "unconfirmed" : report_status(mending);
    return json_pack("{s:o, s:o, s:s, s:o}", "model_name_or_path",
                     json_text(arena, model ? str_format(arena, "darn with %s", model) : "darn"), "model_patch",
                     json_text(arena, best ? diff_write(arena, &best->patch, DIFF_USUAL_CONTEXT).data : ""), "status",
                     error ? "error" : status, "notes", json_texts(arena, &mending->notes));
}

static void run_task(Arena *arena, Series *series, const BenchTask *task) {
    IssueFindings findings = {0};
    Error err = {0};
    bool ok = investigate(arena, series, task, &findings, &err);
    if (interrupt_is_pending())
        return;
    if (!ok) {
        error_prefix(&err, "%s", task->id);
        page_print_error(&err, NULL);
    }
    const char *error = ok ? NULL : err.text;
    json_t *line = json_pack("{s:o}", "instance_id", json_text(arena, task->id));
    bool only_locates = series->options->tests.only_locates;
    json_t *rest =
        only_locates ? report_json_located(arena, &findings.mending) : prediction_of(arena, &findings, error);
    if (only_locates)
        report_json_add_issue(arena, &findings, rest);
    json_object_update(line, rest);
    json_decref(rest);
    json_object_set_new(line, "error", json_text(arena, error));
    series->has_failed = series->has_failed || !ok;
    series->has_found = series->has_found || (only_locates ? findings.mending.locations.count
                                                           : json_string_length(json_object_get(line, "model_patch")));
    json_dumpf(line, stdout, JSON_COMPACT | JSON_ENSURE_ASCII);
    json_decref(line);
    putchar('\n');
    fflush(stdout);
}

Status tasks_run(Arena *arena, Options *options, bool only_locates) {
    Error err = {0};
    BenchTasks tasks;
    Scratch scratch;
    if (!testing_prepare(arena, options, only_locates, &err) ||
        !tasks_read(arena, options->issue.tasks, &tasks, &err) || !scratch_make(arena, &scratch, &err)) {
        page_print_error(&err, NULL);
        return STATUS_ERROR;
    }
    Series series = {.options = options, .scratch = scratch.path};
    for (size_t i = 0; i < tasks.count && !interrupt_is_pending(); i++) {
        Arena own = {0};
        fprintf(stderr, "darn: task %zu of %zu: %s\n", i + 1, tasks.count,
                text_printable(&own, str_from(tasks.items[i].id)));
        run_task(&own, &series, &tasks.items[i]);
        arena_release(&own);
    }
    scratch_remove(&scratch);
    interrupt_pass_on();
    if (series.has_failed)
        return STATUS_ERROR;
    return series.has_found ? STATUS_FOUND : STATUS_NOT_FOUND;
}
