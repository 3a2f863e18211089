/* The Prolog runner: the user's command is started once, and its swipl becomes a worker. See docs/protocol.md. */
#include "base/clock.h"
#include "lang/prolog/prolog.h"
#include "lang/prolog/worker.h"
#include "lang/replies.h"
#include "probe/message.h"
#include "source/units.h"

enum { RESTART_COST = 300, MOST_LOADED = 200 };
/* In inferences. A test that fails may do so early, so it gets more, and a share of what the others take. */
enum {
    LEAST_STEPS = 2000,
    LEAST_STEPS_IF_FAILING = 6000,
    LEAST_STEPS_IF_NONE_PASSES = 20000,
    MOST_BORROWED_STEPS = 2000000
};
enum { OWN_STEPS_FACTOR = 6, OTHERS_STEPS_FACTOR = 3, PATIENCE_FOR_QUERIES = 10 };
enum { SECOND_PATIENCE = 5, HASTE_OF_A_FIRST_TRY = 4 };

static void *begin(Arena *arena, const TestPlan *plan) {
    Shared *shared = ARENA_NEW(arena, Shared, 1);
    shared->swipl = prolog_interpreter(arena, plan);
    bool needs_swipl = prolog_is_command(plan->command);
    return !plan->build && (shared->swipl || needs_swipl) ? shared : NULL;
}

static bool survey(void *self, Arena *arena, Survey *out, Error *err) {
    Worker *worker = self;
    const TestPlan *plan = worker->warm.bench.plan;
    if (!worker->shared->swipl) {
        out->trouble = str_format(arena, "cannot run the tests: '%s' is not installed", plan->command[0]);
        out->remedy = "install SWI-Prolog 9 or later; Debian's package is swi-prolog-nox";
        return true;
    }
    json_t *reply = remote_ask(&worker->warm, "survey", json_object(), worker_deadline(worker), err);
    if (!reply) {
        out->unfit = str_format(arena, "%s", err->text);
        return true;
    }
    bool ok = reply_read_survey(arena, reply, command_text(arena, plan->command), out, err);
    out->unfit = message_text(arena, reply, "unfit", NULL);
    size_t i = 0;
    const json_t *steps = NULL;
    json_array_foreach(json_object_get(reply, "steps"), i, steps) {
        LIST_PUSH(arena, &worker->shared->steps, (size_t)json_integer_value(steps));
    }
    json_decref(reply);
    return ok;
}

static double cost(Shelf *shelf, const Patch *patch) {
    for (const FilePatch *part = patch->items; part < patch->items + patch->count; part++) {
        const SourceFile *source = shelf_get(shelf, part->file);
        for (const Edit *edit = part->edits.items; source && edit < part->edits.items + part->edits.count; edit++) {
            const Node *unit = unit_of(node_at(source->root, edit->span));
            bool adds_directive = str_starts(edit->text, ":- ") && str_ends(edit->text, "\n");
            if (adds_directive || node_is(unit, NODE_DECLARATION))
                return RESTART_COST;
        }
    }
    return 1;
}

/* For a test that failed, a case, or a query of ours. */
static size_t steps_for_the_unknown(const Worker *worker) {
    const Survey *survey = worker->warm.bench.survey;
    const Indexes *taken = &worker->shared->steps;
    size_t steps = LEAST_STEPS_IF_FAILING;
    bool any_passes = false;
    for (size_t i = 0; i < taken->count && i < survey->tests.count; i++) {
        any_passes = any_passes || survey->tests.items[i].result.status == TEST_PASSED;
        steps = MAX(steps, MIN(taken->items[i] * OTHERS_STEPS_FACTOR, MOST_BORROWED_STEPS));
    }
    return any_passes ? steps : MAX(steps, LEAST_STEPS_IF_NONE_PASSES);
}

static json_int_t step_limit(const Worker *worker, size_t test, double patience) {
    const Indexes *taken = &worker->shared->steps;
    bool fails = test_fails(worker->warm.bench.survey->tests.items[test].result.status);
    size_t own = test < taken->count ? taken->items[test] * OWN_STEPS_FACTOR : 0;
    size_t least = fails ? steps_for_the_unknown(worker) : LEAST_STEPS;
    return (json_int_t)((double)MAX(own, least) * patience * patience);
}

/* A loop whose terms grow takes few steps and much time. A job that may get a second try is stopped sooner. */
static void hasten(json_t *limits) {
    size_t i = 0;
    json_t *limit = NULL;
    json_array_foreach(limits, i, limit) {
        json_integer_set(limit, json_integer_value(limit) / HASTE_OF_A_FIRST_TRY);
    }
}

static json_t *job_message(const Worker *worker, const Job *job, size_t variant) {
    json_t *message = remote_job(&worker->warm, job, 0);
    if (job->is_rough && job->patience < SECOND_PATIENCE)
        hasten(json_object_get(message, "ms"));
    json_t *steps = json_array();
    for (size_t i = 0; i < job->tests.count; i++)
        json_array_append_new(steps, json_integer(step_limit(worker, job->tests.items[i], job->patience)));
    json_object_set_new(message, "steps", steps);
    json_object_set_new(message, "variant", json_integer((json_int_t)variant));
    return message;
}

/* The jobs are all for one host. */
static bool run_together(Worker *worker, Job *jobs, size_t count, Error *err) {
    const Bench *bench = &worker->warm.bench;
    Host host;
    if (!worker_host(worker, jobs[0].variant, &host, err))
        return false;
    if (!host.remote) {
        jobs[0].results[0].status = TEST_CRASHED;
        return true;
    }
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, job_message(worker, &jobs[i], i ? jobs[i].variant : host.variant));
    json_t *fields = json_pack("{s:o, s:I, s:b}", "jobs", list, "left_ms",
                               (json_int_t)clock_left_ms(bench->plan->deadline), "is_whole", bench->survey->is_broken);
    json_t *reply = remote_ask(host.remote, "run", fields, worker_deadline(worker), err);
    for (size_t i = 0; reply && i < count; i++)
        reply_read_results(json_array_get(json_object_get(reply, "results"), i), &jobs[i]);
    json_decref(reply);
    return reply != NULL;
}

static bool run(void *self, Arena *arena, Job *jobs, size_t count, Error *err) {
    (void)arena;
    Worker *worker = self;
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool is_alone = worker_needs_restart(worker, jobs[first].variant);
        for (end = first + 1; end < count && !is_alone && !worker_needs_restart(worker, jobs[end].variant);)
            end++;
        bool is_too_late = is_alone && !clock_left_ms(worker->warm.bench.plan->deadline);
        if (!is_too_late && !run_together(worker, jobs + first, end - first, err))
            return false;
    }
    return true;
}

static json_t *feeding_message(const Worker *worker, const Feeding *feeding, size_t variant) {
    static const json_int_t ENDLESS_STEPS = (json_int_t)1 << 40;
    double steps = (double)steps_for_the_unknown(worker) * OWN_STEPS_FACTOR * feeding->patience * feeding->patience;
    return json_pack("{s:I, s:o, s:I, s:I, s:b}", "variant", (json_int_t)variant, "input",
                     message_from_bytes(feeding->input), "ms", (json_int_t)feeding->limit_ms, "steps",
                     steps > 0 ? (json_int_t)steps : ENDLESS_STEPS, "traced", feeding->survey != NULL);
}

static bool feed(void *self, Arena *arena, const Feeding *feeding, Fed *out, Error *err) {
    Worker *worker = self;
    Host host;
    *out = (Fed){.status = TEST_CRASHED, .output = str_from("")};
    if (!worker_host(worker, feeding->variant, &host, err))
        return false;
    if (!host.remote)
        return true;
    json_t *reply =
        remote_ask(host.remote, "feed", feeding_message(worker, feeding, host.variant), worker_deadline(worker), err);
    bool ok = reply_read_feeding(arena, reply, feeding, out, err);
    if (feeding->survey)
        LIST_PUSH(arena, &worker->shared->steps, (size_t)json_integer_value(json_object_get(reply, "steps")));
    json_decref(reply);
    return ok;
}

static json_t *ask_to_explore(const Worker *worker, Remote *remote, Error *err) {
    json_int_t steps = (json_int_t)steps_for_the_unknown(worker) * PATIENCE_FOR_QUERIES;
    json_t *fields =
        json_pack("{s:I, s:I}", "seed", (json_int_t)(remote->bench.plan->seed & INT32_MAX), "steps", steps);
    return remote_ask(remote, "explore", fields, worker_deadline(worker), err);
}

/* A fresh process makes the same queries from the same seed, and has the patched program as its own. */
static bool explore_apart(Worker *worker, size_t variant, json_t *all, Error *err) {
    Host host;
    if (!worker_host(worker, variant, &host, err))
        return false;
    Error ignored;
    json_t *own = host.remote ? ask_to_explore(worker, host.remote, &ignored) : NULL;
    json_t *column = json_array_get(json_object_get(own, "answers"), UNPATCHED);
    if (column && json_equal(json_object_get(own, "inputs"), json_object_get(all, "inputs")))
        json_array_set(json_object_get(all, "answers"), variant, column);
    else
        json_array_clear(json_object_get(all, "inputs"));
    json_decref(own);
    return true;
}

static bool explore(void *self, Arena *arena, const Indexes *tests, size_t loaded, Probes *out, Error *err) {
    (void)tests;
    Worker *worker = self;
    json_t *reply = ask_to_explore(worker, &worker->warm, err);
    /* A query of ours may bring the worker down. The patches are then ranked without any. */
    bool ok = reply || worker_revive(worker, err);
    for (size_t variant = 1; reply && ok && variant <= loaded; variant++)
        if (worker_needs_restart(worker, variant))
            ok = explore_apart(worker, variant, reply, err);
    *out = reply_read_probes(arena, reply, loaded + 1);
    json_decref(reply);
    return ok;
}

static bool vary(void *self, Arena *arena, const StrList *inputs, size_t count, StrList *out, Error *err) {
    Worker *worker = self;
    json_t *given = json_array();
    for (size_t i = 0; i < inputs->count; i++)
        json_array_append_new(given, message_from_bytes(inputs->items[i]));
    json_t *fields = json_pack("{s:o, s:I, s:I}", "inputs", given, "count", (json_int_t)count, "seed",
                               (json_int_t)(worker->warm.bench.plan->seed & INT32_MAX));
    json_t *reply = remote_ask(&worker->warm, "vary", fields, worker_deadline(worker), err);
    size_t i = 0;
    const json_t *input = NULL;
    json_array_foreach(json_object_get(reply, "inputs"), i, input) {
        LIST_PUSH(arena, out, message_bytes(arena, input));
    }
    json_decref(reply);
    return reply != NULL;
}

const Runner prolog_runner = {
    .name = "prolog",
    .alters_code = true,
    .most_loaded = MOST_LOADED,
    .second_patience = SECOND_PATIENCE,
    .begin = begin,
    .open = worker_open,
    .close = worker_close,
    .survey = survey,
    .cost = cost,
    .load = worker_load,
    .run = run,
    .feed = feed,
    .explore = explore,
    .vary = vary,
    .count_tests = prolog_count_tests,
};
