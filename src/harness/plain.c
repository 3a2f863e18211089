#include "harness/plain.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"

#include <fnmatch.h>
#include <time.h>

enum { MOST_FILES = 1000000, START_MS = 1000, SLOW_FACTOR = 3 };

typedef struct {
    Reports surveyed;
} Shared;

typedef struct {
    Bench bench;
    Arena held;   /* for `placed` */
    Patch placed; /* what the lane has now */
    bool is_built;
} Worker;

bool plain_build(Arena *arena, const Lane *lane, Strings variables, Executed *out, Error *err) {
    const TestPlan *plan = lane->workspace->plan;
    *out = (Executed){.output = str_from("")};
    if (!plan->build)
        return true;
    Execution build = {.argv = shell_command(arena, plan->build), .variables = variables, .limit_ms = plan->whole_ms};
    return lane_execute(arena, lane, &build, out, err);
}

static bool is_before(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

static Reports read_new_reports(Arena *arena, const Lane *lane, struct timespec since) {
    const char *wanted = lane->workspace->plan->results;
    Reports reports = {0};
    FolderEntries entries;
    Error ignored;
    folder_list(arena, lane->sandbox.copy, workspace_may_enter, MOST_FILES, &entries, &ignored);
    for (size_t i = 0; i < entries.count; i++) {
        const FolderEntry *entry = &entries.items[i];
        if (fnmatch(wanted ? wanted : "*.xml", entry->name, 0) == 0 && !is_before(entry->status.st_mtim, since))
            results_read_junit(arena, lane_read(arena, path_join(arena, lane->sandbox.copy, entry->name)), &reports);
    }
    return reports;
}

bool plain_test(Arena *arena, const Lane *lane, const Execution *execution, TestRun *out, Error *err) {
    struct timespec start;
    clock_gettime(CLOCK_REALTIME_COARSE, &start); /* the clock that stamps files */
    if (!lane_execute(arena, lane, execution, &out->executed, err))
        return false;
    out->reports = read_new_reports(arena, lane, start);
    if (out->reports.count == 0)
        out->reports = results_read_output(arena, out->executed.output);
    return true;
}

/* Many test programs say nothing of a test that passes. */
static bool names_only_failures(const Reports *reports) {
    for (size_t i = 0; i < reports->count; i++)
        if (!test_fails(reports->items[i].status))
            return false;
    return true;
}

static TestResult result_of_whole(const TestRun *run) {
    return (TestResult){ending_status(&run->executed.ending), results_progress(&run->reports, run->executed.output)};
}

TestResult *plain_results(Arena *arena, const TestRun *run, const Reports *surveyed) {
    TestResult whole = result_of_whole(run);
    TestStatus unreported = MAX(whole.status, TEST_CRASHED);
    if (whole.status < TEST_CRASHED && names_only_failures(surveyed))
        unreported = TEST_PASSED;
    const TestStatus *statuses = results_statuses(arena, &run->reports, surveyed);
    TestResult *results = ARENA_NEW(arena, TestResult, surveyed->count + 1);
    for (size_t i = 0; i < surveyed->count; i++)
        results[i].status = statuses[i] == TEST_CRASHED ? unreported : statuses[i];
    results[surveyed->count] = whole;
    return results;
}

void plain_add_tests(Arena *arena, const TestRun *run, const char *name, Survey *survey) {
    bool names_a_failure = false;
    for (size_t i = 0; i < run->reports.count; i++) {
        const Reported *reported = &run->reports.items[i];
        names_a_failure = names_a_failure || test_fails(reported->status);
        Test test = {
            .name = text_valid(arena, reported->name), .result.status = reported->status, .ms = run->executed.ms};
        LIST_PUSH(arena, &survey->tests, test);
    }
    Test whole = {.name = name, .detail = ending_phrase(arena, &run->executed.ending), .ms = run->executed.ms};
    whole.result = result_of_whole(run);
    whole.is_last_check = whole.result.status == TEST_PASSED ? run->reports.count > 0
                                                             : whole.result.status == TEST_FAILED && names_a_failure;
    LIST_PUSH(arena, &survey->tests, whole);
}

static void *begin(Arena *arena, const TestPlan *plan) {
    (void)plan;
    return ARENA_NEW(arena, Shared, 1);
}

static bool open_worker(Arena *arena, const Bench *bench, void **out, Error *err) {
    (void)err;
    Worker *worker = ARENA_NEW(arena, Worker, 1);
    worker->bench = *bench;
    *out = worker;
    return true;
}

static void close_worker(void *self) {
    arena_release(&((Worker *)self)->held);
}

static bool survey(void *self, Arena *arena, Survey *out, Error *err) {
    Worker *worker = self;
    const TestPlan *plan = worker->bench.plan;
    TestRun run = {0};
    if (!plain_build(arena, worker->bench.lane, (Strings){0}, &run.executed, err))
        return false;
    worker->is_built = true;
    out->is_broken = ending_status(&run.executed.ending) != TEST_PASSED;
    Execution tests = {.argv = plan->command, .limit_ms = plan->test_ms ? plan->test_ms : plan->whole_ms / 2};
    if (!out->is_broken && !plan->cases && !plain_test(arena, worker->bench.lane, &tests, &run, err))
        return false;
    if (run.executed.ending.kind == ENDED_UNSTARTED)
        return error_set(err, "%s", ending_phrase(arena, &run.executed.ending));

    out->output = run.executed.output;
    if (ending_status(&run.executed.ending) != TEST_PASSED && run.reports.count == 0)
        out->evidence.diagnostics = results_diagnostics(arena, worker->bench.lane, &plan->sources, out->output);
    if (!plan->cases)
        plain_add_tests(arena, &run, command_text(arena, plan->command), out);
    out->has_no_tests = str_contains(out->output, str_from("No tests were found")); /* as CTest has it */
    out->is_broken = out->is_broken || out->evidence.diagnostics.count;
    ((Shared *)worker->bench.shared)->surveyed = run.reports;
    return true;
}

static double cost(Shelf *shelf, const Patch *patch) {
    (void)shelf, (void)patch;
    return 1;
}

static bool place(Worker *worker, const Patch *patch, Error *err) {
    const Lane *lane = worker->bench.lane;
    for (size_t i = 0; i < worker->placed.count; i++)
        if (!lane_put(lane, worker->placed.items[i].file, worker->placed.items[i].before, err))
            return false;
    arena_release(&worker->held);
    worker->placed = (Patch){0};
    for (size_t i = 0; i < patch->count; i++) {
        LIST_PUSH(&worker->held, &worker->placed, patch->items[i]);
        if (!lane_put(lane, patch->items[i].file, patch_after(&worker->held, &patch->items[i]), err))
            return false;
    }
    return true;
}

static bool load(void *self, Arena *arena, const Patch *const *patches, size_t count, Loading *out, Error *err) {
    Worker *worker = self;
    Executed built;
    if (count == 0 && worker->placed.count == 0 && worker->is_built)
        return true;
    if (!place(worker, count ? patches[0] : &(Patch){0}, err) ||
        !plain_build(arena, worker->bench.lane, (Strings){0}, &built, err))
        return false;
    worker->is_built = true;
    if (count == 0)
        return true;
    out->is_loaded = ending_status(&built.ending) == TEST_PASSED;
    Diagnostics errors = results_diagnostics(arena, worker->bench.lane, &worker->bench.plan->sources, built.output);
    if (errors.count)
        out->error = (Place){errors.items[0].file, errors.items[0].line};
    return true;
}

static int64_t run_limit_ms(const Worker *worker) {
    const Survey *survey = worker->bench.survey;
    const Test *whole = &survey->tests.items[survey->tests.count - 1];
    if (survey->is_broken)
        return worker->bench.plan->whole_ms / 2;
    return whole->result.status > TEST_CRASHED ? (int64_t)whole->ms : START_MS + (int64_t)whole->ms * SLOW_FACTOR;
}

static bool run(void *self, Arena *arena, Job *jobs, size_t count, Error *err) {
    const Worker *worker = self;
    const Shared *shared = worker->bench.shared;
    for (const Job *job = jobs; job < jobs + count; job++) {
        Execution tests = {.argv = worker->bench.plan->command, .limit_ms = run_limit_ms(worker)};
        TestRun done;
        if (!plain_test(arena, worker->bench.lane, &tests, &done, err))
            return false;
        Str output = done.executed.output;
        if (ending_status(&done.executed.ending) == TEST_FAILED && results_next_error(&output, &(CompilerError){0}))
            done.executed.ending = (Ending){.kind = ENDED_UNSTARTED};
        const TestResult *results = plain_results(arena, &done, &shared->surveyed);
        for (size_t i = 0; i < job->tests.count; i++)
            job->results[i] = results[job->tests.items[i]];
    }
    return true;
}

static bool feed(void *self, Arena *arena, const Feeding *feeding, Fed *out, Error *err) {
    enum { LAUNCH_MS = 200 };
    const Worker *worker = self;
    Execution execution = {.argv = worker->bench.plan->command,
                           .input = feeding->input,
                           .keeps_errors_apart = true,
                           .limit_ms = feeding->limit_ms + LAUNCH_MS};
    Executed done;
    if (!lane_execute(arena, worker->bench.lane, &execution, &done, err))
        return false;
    if (done.ending.kind == ENDED_UNSTARTED && feeding->survey)
        return error_set(err, "%s", ending_phrase(arena, &done.ending));
    *out = (Fed){ending_status(&done.ending), ending_phrase(arena, &done.ending), done.output, {0}};
    return true;
}

const Runner runner_plain = {
    .name = "plain",
    .most_loaded = 1,
    .runs_all_at_once = true,
    .begin = begin,
    .open = open_worker,
    .close = close_worker,
    .survey = survey,
    .cost = cost,
    .load = load,
    .run = run,
    .feed = feed,
};
