/* The Python runner: the user's command is started once, and its interpreter becomes a worker. See docs/protocol.md. */
#include "base/clock.h"
#include "lang/python/python.h"
#include "lang/remote.h"
#include "lang/replies.h"
#include "source/units.h"

enum { FRESH_START_COST = 100, SETUP_FACTOR = 4 };

typedef struct {
    bool has_names; /* the tests are known one by one, and not as a whole command */
    double setup_ms;
} Shared;

typedef struct {
    Remote remote;
    Shared *shared;
    bool knows_names;
} Worker;

static void *begin(Arena *arena, const TestPlan *plan) {
    bool is_usable = !plan->build && python_search_path(arena, plan->runtimes);
    return is_usable && (!plan->cases || python_is_command(arena, plan->command)) ? ARENA_NEW(arena, Shared, 1) : NULL;
}

static bool names_a_framework(const char *const *command) {
    for (; *command; command++)
        if (str_ends(str_from(*command), "pytest") || str_ends(str_from(*command), "unittest"))
            return true;
    return false;
}

static bool open_worker(Arena *arena, const Bench *bench, void **out, Error *err) {
    Worker *worker = ARENA_NEW(arena, Worker, 1);
    worker->remote = (Remote){.bench = *bench,
                              .language = "Python",
                              .absence = "the command does not start pytest or unittest where darn can reach"};
    worker->shared = bench->shared;
    *out = worker;
    const TestPlan *plan = bench->plan;
    bool is_script = python_is_command(arena, plan->command) && !names_a_framework(plan->command);
    Execution execution = {.argv = plan->command};
    LIST_PUSH(arena, &execution.variables, is_script ? "_DARN_TESTS=script" : "_DARN_TESTS=framework");
    LIST_PUSH(arena, &execution.variables,
              str_format(arena, "PYTHONPATH=%s", python_search_path(arena, plan->runtimes)));
    return remote_start(&worker->remote, &execution, CHANNEL_APART, json_pack("{s:b}", "is_script", is_script), err);
}

static void close_worker(void *self) {
    remote_stop(&((Worker *)self)->remote);
}

static bool survey(void *self, Arena *arena, Survey *out, Error *err) {
    Worker *worker = self;
    const TestPlan *plan = worker->remote.bench.plan;
    json_t *reply = remote_ask(&worker->remote, "survey", json_object(), CLOCK_NEVER, err);
    if (!reply) {
        out->unfit = str_format(arena, "%s", err->text);
        return true;
    }
    Shared *shared = worker->shared;
    shared->has_names = !plan->cases && !json_is_true(json_object_get(reply, "is_whole"));
    shared->setup_ms = json_number_value(json_object_get(reply, "setup_ms"));
    bool ok = reply_read_survey(arena, reply, command_text(arena, plan->command), out, err);
    out->has_no_tests = shared->has_names && out->tests.count == 0;
    json_decref(reply);
    return ok;
}

static double cost(Shelf *shelf, const Patch *patch) {
    for (size_t i = 0; i < patch->count; i++) {
        const SourceFile *source = shelf_get(shelf, patch->items[i].file);
        for (size_t j = 0; source && j < patch->items[i].edits.count; j++) {
            const Node *node = node_at(source->root, patch->items[i].edits.items[j].span);
            const Node *unit = unit_of(node);
            bool is_in_constant = node_is(unit, NODE_STATEMENT) && unit->parent == source->root && node > unit + 1;
            if (!function_holding(source, patch->items[i].edits.items[j].span) && !is_in_constant)
                return FRESH_START_COST;
        }
    }
    return 1;
}

static bool load(void *self, Arena *arena, const Patch *const *patches, size_t count, Loading *out, Error *err) {
    Worker *worker = self;
    json_t *fields = json_pack("{s:o}", "patches", remote_patches(patches, count));
    if (worker->shared->has_names && !worker->knows_names)
        json_object_set_new(fields, "names", remote_test_names(worker->remote.bench.survey));
    worker->knows_names = true;
    return remote_load(&worker->remote, arena, fields, count, out, err);
}

static bool run(void *self, Arena *arena, Job *jobs, size_t count, Error *err) {
    (void)arena;
    Worker *worker = self;
    return remote_run(&worker->remote, jobs, count, (int64_t)(worker->shared->setup_ms * SETUP_FACTOR), err);
}

static bool feed(void *self, Arena *arena, const Feeding *feeding, Fed *out, Error *err) {
    return remote_feed(&((Worker *)self)->remote, arena, feeding, out, err);
}

static bool explore(void *self, Arena *arena, const Indexes *tests, size_t loaded, Probes *out, Error *err) {
    Worker *worker = self;
    return !worker->shared->has_names || remote_explore(&worker->remote, arena, tests, loaded, out, err);
}

const Runner python_runner = {
    .name = "python",
    .most_loaded = 100,
    .begin = begin,
    .open = open_worker,
    .close = close_worker,
    .survey = survey,
    .cost = cost,
    .load = load,
    .run = run,
    .feed = feed,
    .explore = explore,
};
