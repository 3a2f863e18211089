/* The Python runner: the user's command is started once, and its interpreter becomes a worker. See docs/protocol.md. */
#include "base/clock.h"
#include "base/text.h"
#include "harness/lane.h"
#include "lang/python/python.h"
#include "lang/python/replies.h"
#include "probe/channel.h"
#include "probe/message.h"
#include "source/units.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { FRESH_START_COST = 100, LAST_WORD_MS = 200, SETUP_FACTOR = 4 };

typedef struct {
    bool has_names; /* the tests are known one by one, and not as a whole command */
    double setup_ms;
} Shared;

typedef struct {
    Bench bench;
    Confined confined;
    int channel;
    bool has_greeted, knows_names;
} Worker;

static void *begin(Arena *arena, const TestPlan *plan) {
    bool is_usable = !plan->build && python_search_path(arena, plan->runtimes);
    return is_usable && (!plan->cases || python_is_command(arena, plan->command)) ? ARENA_NEW(arena, Shared, 1) : NULL;
}

static json_t *text_json(Arena *arena, const char *text) {
    return json_string(text_valid(arena, str_from(text)));
}

static json_t *start_message(Arena *arena, const Bench *bench, bool is_script) {
    const TestPlan *plan = bench->plan;
    json_t *sources = json_array();
    for (size_t i = 0; i < plan->sources.count; i++)
        json_array_append_new(sources, text_json(arena, plan->sources.items[i]));
    return json_pack("{s:o, s:o, s:I, s:I, s:I, s:I, s:b, s:b}", "root", text_json(arena, bench->lane->root), "sources",
                     sources, "memory", (json_int_t)bench->lane->sandbox.memory_bytes / 2, "whole_ms",
                     (json_int_t)plan->whole_ms, "test_ms", (json_int_t)plan->test_ms, "hang_ms",
                     (json_int_t)test_hang_ms(plan, 0, plan->whole_ms), "cases", plan->cases != NULL, "is_script",
                     is_script);
}

static bool names_a_framework(const char *const *command) {
    for (; *command; command++)
        if (str_ends(str_from(*command), "pytest") || str_ends(str_from(*command), "unittest"))
            return true;
    return false;
}

static bool open_worker(Arena *arena, const Bench *bench, void **out, Error *err) {
    Worker *worker = ARENA_NEW(arena, Worker, 1);
    *worker = (Worker){.bench = *bench, .channel = -1};
    *out = worker;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_errno(err, errno, "cannot make a socket");
    worker->channel = ends[0];
    const TestPlan *plan = bench->plan;
    bool is_script = python_is_command(arena, plan->command) && !names_a_framework(plan->command);
    Execution execution = {.argv = plan->command};
    LIST_PUSH(arena, &execution.variables, is_script ? "_DARN_TESTS=script" : "_DARN_TESTS=framework");
    LIST_PUSH(arena, &execution.variables,
              str_format(arena, "PYTHONPATH=%s", python_search_path(arena, plan->runtimes)));
    SandboxCommand descriptors = {.input = -1, .output = -1, .errors = -1, .channel = ends[1]};
    bool ok = lane_start(bench->lane, &execution, descriptors, &worker->confined, err);
    close(ends[1]);
    Error ignored; /* a command that never reads this shows itself by not answering */
    if (ok)
        channel_send(worker->channel, "start", start_message(arena, bench, is_script), clock_now_ms() + plan->whole_ms,
                     &ignored);
    return ok;
}

static void close_worker(void *self) {
    Worker *worker = self;
    sandbox_finish(&worker->confined, 0);
    if (worker->channel >= 0)
        close(worker->channel);
}

static bool greet(Worker *worker, Error *err) {
    if (worker->has_greeted)
        return true;
    json_t *hello = channel_receive(worker->channel, clock_now_ms() + worker->bench.plan->whole_ms / 2, err);
    worker->has_greeted = hello && strcmp(channel_type(hello), "hello") == 0;
    json_decref(hello);
    return worker->has_greeted || error_set(err, "the command does not start pytest or unittest where darn can reach");
}

/* It takes `fields`. The worker keeps the time, so there is no deadline here. */
static json_t *ask(Worker *worker, Arena *arena, const char *type, json_t *fields, Error *err) {
    if (!greet(worker, err)) {
        json_decref(fields);
        return NULL;
    }
    json_t *reply = NULL;
    if (channel_send(worker->channel, type, fields, CLOCK_NEVER, err))
        reply = channel_receive(worker->channel, CLOCK_NEVER, err);
    if (reply && strcmp(channel_type(reply), type) == 0)
        return reply;
    Ending ending = sandbox_finish(&worker->confined, clock_now_ms() + LAST_WORD_MS);
    const char *how = ending_phrase(arena, &ending);
    const char *reason = message_text(arena, reply, "reason", NULL);
    if (reason)
        error_record(err, 0, "the Python worker failed: %s", reason);
    else
        error_record(err, 0, "the test command %s", how ? how : "ended early");
    json_decref(reply);
    return NULL;
}

static bool survey(void *self, Arena *arena, Survey *out, Error *err) {
    Worker *worker = self;
    json_t *reply = ask(worker, arena, "survey", json_object(), err);
    if (!reply) {
        out->unfit = str_format(arena, "%s", err->text);
        return true;
    }
    Shared *shared = worker->bench.shared;
    shared->has_names = !worker->bench.plan->cases && !json_is_true(json_object_get(reply, "is_whole"));
    shared->setup_ms = json_number_value(json_object_get(reply, "setup_ms"));
    bool ok = reply_read_survey(arena, reply, command_text(arena, worker->bench.plan->command), out, err);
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

static json_t *patch_json(Arena *arena, const Patch *patch) {
    json_t *files = json_object();
    for (const FilePatch *part = patch->items; part < patch->items + patch->count; part++) {
        json_t *edits = json_array();
        for (const Edit *edit = part->edits.items; edit < part->edits.items + part->edits.count; edit++)
            json_array_append_new(edits, json_pack("[I, I, o]", (json_int_t)edit->span.start,
                                                   (json_int_t)edit->span.end, message_from_bytes(edit->text)));
        json_object_set_new(files, text_valid(arena, str_from(part->file)), edits);
    }
    return files;
}

static json_t *names_json(const Survey *survey) {
    json_t *names = json_array();
    for (size_t i = 0; i < survey->tests.count; i++)
        json_array_append_new(names, json_string(survey->tests.items[i].name));
    return names;
}

static bool load(void *self, Arena *arena, const Patch *const *patches, size_t count, Loading *out, Error *err) {
    Worker *worker = self;
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, patch_json(arena, patches[i]));
    json_t *fields = json_pack("{s:o}", "patches", list);
    if (((const Shared *)worker->bench.shared)->has_names && !worker->knows_names)
        json_object_set_new(fields, "names", names_json(worker->bench.survey));
    worker->knows_names = true;
    json_t *reply = ask(worker, arena, "load", fields, err);
    for (size_t i = 0; reply && i < count; i++) {
        const json_t *error = json_array_get(json_array_get(json_object_get(reply, "errors"), i), 0);
        out[i].is_loaded = !error;
        out[i].error =
            (Place){message_text(arena, error, "file", NULL), json_integer_value(json_object_get(error, "line"))};
    }
    json_decref(reply);
    return reply != NULL;
}

static json_t *indexes_json(const Indexes *indexes) {
    json_t *list = json_array();
    for (size_t i = 0; i < indexes->count; i++)
        json_array_append_new(list, json_integer((json_int_t)indexes->items[i]));
    return list;
}

static json_t *job_json(const Worker *worker, const Job *job) {
    int64_t setup_ms = (int64_t)(((const Shared *)worker->bench.shared)->setup_ms * SETUP_FACTOR);
    json_t *limits = json_array();
    for (size_t i = 0; i < job->tests.count; i++)
        json_array_append_new(
            limits, json_integer(setup_ms + test_limit_ms(worker->bench.survey, job->tests.items[i], job->patience)));
    return json_pack("{s:I, s:o, s:o, s:I, s:b}", "variant", (json_int_t)job->variant, "tests",
                     indexes_json(&job->tests), "ms", limits, "tolerance", (json_int_t)job->tolerance, "rough",
                     job->is_rough);
}

static bool run(void *self, Arena *arena, Job *jobs, size_t count, Error *err) {
    Worker *worker = self;
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, job_json(worker, &jobs[i]));
    json_int_t left_ms = clock_left_ms(worker->bench.plan->deadline);
    json_t *reply = ask(worker, arena, "run", json_pack("{s:o, s:I}", "jobs", list, "left_ms", left_ms), err);
    for (size_t i = 0; reply && i < count; i++) {
        const json_t *results = json_array_get(json_object_get(reply, "results"), i);
        for (size_t j = 0; j < json_array_size(results) && j < jobs[i].tests.count; j++) {
            const json_t *result = json_array_get(results, j);
            jobs[i].results[j] =
                (TestResult){reply_status(json_array_get(result, 0)), json_number_value(json_array_get(result, 1))};
        }
    }
    json_decref(reply);
    return reply != NULL;
}

static bool feed(void *self, Arena *arena, const Feeding *feeding, Fed *out, Error *err) {
    json_t *fields = json_pack("{s:I, s:o, s:I, s:b}", "variant", (json_int_t)feeding->variant, "input",
                               message_from_bytes(feeding->input), "ms", (json_int_t)feeding->limit_ms, "traced",
                               feeding->survey != NULL);
    json_t *reply = ask(self, arena, "feed", fields, err);
    *out = (Fed){.status = reply_status(json_object_get(reply, "status")),
                 .detail = message_text(arena, reply, "detail", NULL),
                 .output = message_bytes(arena, json_object_get(reply, "output"))};
    bool ok = reply && (!feeding->survey || reply_read_evidence(arena, reply, feeding->survey, &out->covered, err));
    json_decref(reply);
    return ok;
}

static bool explore(void *self, Arena *arena, const Indexes *tests, size_t loaded, Probes *out, Error *err) {
    Worker *worker = self;
    if (!((const Shared *)worker->bench.shared)->has_names)
        return true;
    json_t *fields =
        json_pack("{s:o, s:I}", "tests", indexes_json(tests), "seed", (json_int_t)worker->bench.plan->seed);
    json_t *reply = ask(worker, arena, "explore", fields, err);
    *out = reply_read_probes(arena, reply, loaded + 1);
    json_decref(reply);
    return reply != NULL;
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
