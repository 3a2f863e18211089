/* The Java runner: a warm JVM for each core, which compiles hundreds of patches at once. See docs/protocol.md. */
#include "base/clock.h"
#include "base/path.h"
#include "lang/java/java.h"
#include "lang/java/worker.h"
#include "lang/replies.h"
#include "source/units.h"

#include <string.h>

/* Steps stop most loops. The time is for the others, and has to allow for a cold class loader and the collector. */
enum { SETUP_MS = 400, OWN_COMPILING_COST = 20 };

bool java_is_direct(const TestPlan *plan) {
    return strcmp(path_base(plan->command[0]), "java") == 0;
}

static bool may_start_java(const char *program) {
    static const char *const tools[] = {"mvn", "mvnw", "gradle", "gradlew", "ant", "make", "sh", "bash", "env"};
    return name_index(tools, COUNT(tools), path_base(program)) >= 0 || str_ends(str_from(program), ".sh") ||
           str_starts(str_from(program), "./");
}

static void *begin(Arena *arena, const TestPlan *plan) {
    bool is_usable = java_is_direct(plan) || (!plan->cases && may_start_java(plan->command[0]));
    return is_usable ? ARENA_NEW(arena, JavaShared, 1) : NULL;
}

static bool open_worker(Arena *arena, const Bench *bench, void **out, Error *err) {
    (void)err;
    JavaWorker *worker = ARENA_NEW(arena, JavaWorker, 1);
    *worker = (JavaWorker){.bench = *bench, .shared = bench->shared, .arena = arena};
    if (!worker->shared->built)
        LIST_PUSH(arena, &worker->shared->early, worker);
    *out = worker;
    return true;
}

static void close_worker(void *self) {
    JavaWorker *worker = self;
    for (size_t i = 0; worker->jvms && i < worker->shared->launches.count; i++)
        java_stop(&worker->jvms[i]);
    json_decref(worker->patches);
}

static double cost(Shelf *shelf, const Patch *patch) {
    for (const FilePatch *part = patch->items; part < patch->items + patch->count; part++) {
        const SourceFile *source = shelf_get(shelf, part->file);
        for (size_t i = 0; source && i < part->edits.count; i++) {
            const Node *function = function_holding(source, part->edits.items[i].span);
            if (!function || !declared_name(function))
                return OWN_COMPILING_COST;
        }
    }
    return 1;
}

static bool load(void *self, Arena *arena, const Patch *const *patches, size_t count, Loading *out, Error *err) {
    JavaWorker *worker = self;
    json_decref(worker->patches);
    worker->patches = remote_patches(patches, count);
    for (size_t i = 0; worker->jvms && i < worker->shared->launches.count; i++)
        worker->jvms[i].has_patches = false;
    return java_supply(worker, worker->shared->leading, arena, out, err);
}

static bool has_test(const Launch *launch, size_t test) {
    return launch->first_test <= test && test < launch->first_test + launch->test_count;
}

static size_t count_done(const Job *job) {
    size_t done = 0;
    while (done < job->tests.count && job->results[done].status != TEST_NOT_RUN)
        done++;
    return done;
}

/* What a launch can run next of a job. It has no tests if that is nothing. */
static Job next_part(const Job *job, const Launch *launch) {
    size_t done = count_done(job);
    Job part = *job;
    part.tests = (Indexes){job->tests.items + done, 0, 0};
    part.results += done;
    while (!job_is_over(job, done) && done + part.tests.count < job->tests.count &&
           has_test(launch, part.tests.items[part.tests.count]))
        part.tests.count++;
    for (size_t i = 0; i < done; i++)
        part.tolerance -= test_fails(job->results[i].status);
    return part;
}

/* A JVM numbers only its own tests. */
static json_t *own_indexes(const Launch *launch, const Indexes *tests) {
    json_t *indexes = json_array();
    for (size_t i = 0; i < tests->count; i++)
        if (has_test(launch, tests->items[i]))
            json_array_append_new(indexes, json_integer((json_int_t)(tests->items[i] - launch->first_test)));
    return indexes;
}

static bool run_in_launch(JavaWorker *worker, Arena *arena, size_t index, Job *jobs, size_t count, bool *has_gone_on,
                          Error *err) {
    const Launch *launch = &worker->shared->launches.items[index];
    int64_t left_ms = clock_left_ms(worker->bench.plan->deadline);
    LIST(Job) parts = {0};
    for (size_t i = 0; i < count; i++)
        if (next_part(&jobs[i], launch).tests.count && (left_ms || !jobs[i].is_rough))
            LIST_PUSH(arena, &parts, next_part(&jobs[i], launch));
    if (parts.count == 0)
        return true;
    if (!java_supply(worker, index, arena, NULL, err))
        return false;
    json_t *list = json_array();
    for (size_t i = 0; i < parts.count; i++) {
        json_t *job = remote_job(&worker->jvms[index].remote, &parts.items[i], SETUP_MS);
        json_object_set_new(job, "tests", own_indexes(launch, &parts.items[i].tests));
        json_array_append_new(list, job);
    }
    json_t *fields = json_pack("{s:o, s:I}", "jobs", list, "left_ms", (json_int_t)(left_ms < 0 ? INT32_MAX : left_ms));
    json_t *reply = java_ask(worker, index, "run", fields, err);
    for (size_t i = 0; reply && i < parts.count; i++) {
        reply_read_results(json_array_get(json_object_get(reply, "results"), i), &parts.items[i]);
        *has_gone_on = *has_gone_on || count_done(&parts.items[i]);
    }
    json_decref(reply);
    return reply != NULL;
}

/* A job may go from one launch to the next, and a JVM that is spent leaves the rest to its successor. */
static bool run(void *self, Arena *arena, Job *jobs, size_t count, Error *err) {
    JavaWorker *worker = self;
    for (bool has_gone_on = true; has_gone_on;) {
        has_gone_on = false;
        for (size_t i = 0; i < worker->shared->launches.count; i++)
            if (!run_in_launch(worker, arena, i, jobs, count, &has_gone_on, err))
                return false;
    }
    return true;
}

static bool feed(void *self, Arena *arena, const Feeding *feeding, Fed *out, Error *err) {
    JavaWorker *worker = self;
    JavaShared *shared = worker->shared;
    if (!java_supply(worker, 0, arena, NULL, err))
        return false;
    json_t *fields = remote_feeding(feeding);
    json_object_set_new(fields, "most_steps", json_integer(shared->most_steps));
    json_t *reply = java_ask(worker, 0, "feed", fields, err);
    if (feeding->survey)
        shared->most_steps = MAX(shared->most_steps, json_integer_value(json_object_get(reply, "steps")));
    bool ok = reply_read_feeding(arena, reply, feeding, out, err);
    json_decref(reply);
    return ok;
}

static bool explore(void *self, Arena *arena, const Indexes *tests, size_t loaded, Probes *out, Error *err) {
    JavaWorker *worker = self;
    size_t leading = worker->shared->leading;
    json_t *fields = json_pack("{s:o, s:I}", "tests", own_indexes(&worker->shared->launches.items[leading], tests),
                               "seed", (json_int_t)worker->bench.plan->seed);
    json_t *reply = java_ask(worker, leading, "explore", fields, err);
    *out = reply_read_probes(arena, reply, loaded + 1);
    json_decref(reply);
    return reply != NULL;
}

const Runner java_runner = {
    .name = "java",
    .most_loaded = 250,
    .start_ms = 20000,
    .begin = begin,
    .open = open_worker,
    .close = close_worker,
    .survey = java_survey,
    .cost = cost,
    .load = load,
    .run = run,
    .feed = feed,
    .explore = explore,
    .describe = java_describe,
    .count_tests = java_count_tests,
};
