#include "lang/remote.h"

#include "base/clock.h"
#include "base/text.h"
#include "lang/replies.h"
#include "probe/channel.h"
#include "probe/message.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { LAST_WORD_MS = 200 };

json_t *remote_text(const char *text) {
    Arena scratch = {0};
    json_t *string = json_string(text_valid(&scratch, str_from(text)));
    arena_release(&scratch);
    return string;
}

static json_t *start_message(const Bench *bench, json_t *fields) {
    const TestPlan *plan = bench->plan;
    json_t *sources = json_array();
    for (size_t i = 0; i < plan->sources.count; i++)
        json_array_append_new(sources, remote_text(plan->sources.items[i]));
    json_t *message = json_pack("{s:o, s:o, s:I, s:I, s:I, s:I, s:b}", "root", remote_text(bench->lane->root),
                                "sources", sources, "memory", (json_int_t)bench->lane->sandbox.memory_bytes / 2,
                                "whole_ms", (json_int_t)plan->whole_ms, "test_ms", (json_int_t)plan->test_ms, "hang_ms",
                                (json_int_t)test_hang_ms(plan, 0, plan->whole_ms), "cases", plan->cases != NULL);
    json_object_update(message, fields);
    return message;
}

static bool launch(Remote *remote, const Execution *execution, ChannelPlace place, Error *err) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_errno(err, errno, "cannot make a socket");
    SandboxCommand descriptors = {.input = -1, .output = -1, .errors = -1, .channel = -1};
    *(place == CHANNEL_AS_INPUT ? &descriptors.input : &descriptors.channel) = ends[1];
    bool ok = lane_start(remote->bench.lane, execution, descriptors, &remote->confined, err);
    close(ends[1]);
    if (ok)
        remote->channel = ends[0];
    else
        close(ends[0]);
    return ok;
}

bool remote_start(Remote *remote, const Execution *execution, ChannelPlace place, json_t *fields, Error *err) {
    bool ok = launch(remote, execution, place, err);
    Error ignored; /* a command that never reads this shows itself by not answering */
    if (ok)
        channel_send(remote->channel, "start", start_message(&remote->bench, fields),
                     clock_now_ms() + remote->bench.plan->whole_ms, &ignored);
    json_decref(fields);
    return ok;
}

static Ending stop_by(Remote *remote, int64_t deadline) {
    if (!remote->confined.keeper)
        return (Ending){0};
    Ending ending = sandbox_finish(&remote->confined, deadline);
    close(remote->channel);
    remote->has_greeted = false;
    return ending;
}

void remote_stop(Remote *remote) {
    stop_by(remote, 0);
}

static bool greet(Remote *remote, Error *err) {
    if (remote->has_greeted)
        return true;
    if (!remote->confined.keeper)
        return error_set(err, "the %s worker has ended", remote->language);
    json_t *hello = channel_receive(remote->channel, clock_now_ms() + remote->bench.plan->whole_ms / 2, err);
    remote->has_greeted = hello && strcmp(channel_type(hello), "hello") == 0;
    json_decref(hello);
    return remote->has_greeted || error_set(err, "%s", remote->absence);
}

static void explain_silence(Remote *remote, const json_t *reply, Error *err) {
    Arena scratch = {0};
    Ending ending = stop_by(remote, clock_now_ms() + LAST_WORD_MS);
    const char *how = ending_phrase(&scratch, &ending);
    const char *reason = message_text(&scratch, reply, "reason", NULL);
    if (reason)
        error_record(err, 0, "the %s worker failed: %s", remote->language, reason);
    else
        error_record(err, 0, "the test command %s", how ? how : "ended early");
    arena_release(&scratch);
}

json_t *remote_ask(Remote *remote, const char *type, json_t *fields, int64_t deadline, Error *err) {
    if (!greet(remote, err)) {
        json_decref(fields);
        return NULL;
    }
    json_t *reply = NULL;
    if (channel_send(remote->channel, type, fields, deadline, err))
        reply = channel_receive(remote->channel, deadline, err);
    if (reply && strcmp(channel_type(reply), type) == 0)
        return reply;
    explain_silence(remote, reply, err);
    json_decref(reply);
    return NULL;
}

static json_t *remote_indexes(const Indexes *indexes) {
    json_t *list = json_array();
    for (size_t i = 0; i < indexes->count; i++)
        json_array_append_new(list, json_integer((json_int_t)indexes->items[i]));
    return list;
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

json_t *remote_patches(const Patch *const *patches, size_t count) {
    Arena scratch = {0};
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, patch_json(&scratch, patches[i]));
    arena_release(&scratch);
    return list;
}

json_t *remote_test_names(const Survey *survey) {
    json_t *names = json_array();
    for (size_t i = 0; i < survey->tests.count; i++)
        json_array_append_new(names, json_string(survey->tests.items[i].name));
    return names;
}

json_t *remote_job(const Remote *remote, const Job *job, int64_t setup_ms) {
    json_t *limits = json_array();
    for (size_t i = 0; i < job->tests.count; i++)
        json_array_append_new(
            limits, json_integer(setup_ms + test_limit_ms(remote->bench.survey, job->tests.items[i], job->patience)));
    return json_pack("{s:I, s:o, s:o, s:I, s:f, s:b}", "variant", (json_int_t)job->variant, "tests",
                     remote_indexes(&job->tests), "ms", limits, "tolerance", (json_int_t)job->tolerance, "patience",
                     job->patience, "rough", job->is_rough);
}

const char *remote_keep(Arena *arena, const json_t *value) {
    size_t size = json_dumpb(value, NULL, 0, JSON_COMPACT);
    char *text = ARENA_NEW(arena, char, size + 1);
    json_dumpb(value, text, size, JSON_COMPACT);
    return text;
}

bool remote_load(Remote *remote, Arena *arena, json_t *fields, size_t count, Loading *out, Error *err) {
    json_t *reply = remote_ask(remote, "load", fields, CLOCK_NEVER, err);
    reply_read_loadings(arena, reply, out, count);
    json_decref(reply);
    return reply != NULL;
}

bool remote_run(Remote *remote, Job *jobs, size_t count, int64_t setup_ms, Error *err) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, remote_job(remote, &jobs[i], setup_ms));
    json_int_t left_ms = clock_left_ms(remote->bench.plan->deadline);
    json_t *fields = json_pack("{s:o, s:I}", "jobs", list, "left_ms", left_ms);
    json_t *reply = remote_ask(remote, "run", fields, CLOCK_NEVER, err);
    for (size_t i = 0; reply && i < count; i++)
        reply_read_results(json_array_get(json_object_get(reply, "results"), i), &jobs[i]);
    json_decref(reply);
    return reply != NULL;
}

json_t *remote_feeding(const Feeding *feeding) {
    return json_pack("{s:I, s:o, s:I, s:f, s:b}", "variant", (json_int_t)feeding->variant, "input",
                     message_from_bytes(feeding->input), "ms", (json_int_t)feeding->limit_ms, "patience",
                     feeding->patience, "traced", feeding->survey != NULL);
}

bool remote_feed(Remote *remote, Arena *arena, const Feeding *feeding, Fed *out, Error *err) {
    json_t *reply = remote_ask(remote, "feed", remote_feeding(feeding), CLOCK_NEVER, err);
    bool ok = reply_read_feeding(arena, reply, feeding, out, err);
    json_decref(reply);
    return ok;
}

bool remote_explore(Remote *remote, Arena *arena, const Indexes *tests, size_t loaded, Probes *out, Error *err) {
    json_int_t seed = (json_int_t)remote->bench.plan->seed;
    json_t *fields = json_pack("{s:o, s:I}", "tests", remote_indexes(tests), "seed", seed);
    json_t *reply = remote_ask(remote, "explore", fields, CLOCK_NEVER, err);
    *out = reply_read_probes(arena, reply, loaded + 1);
    json_decref(reply);
    return reply != NULL;
}
