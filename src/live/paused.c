#include "live/paused.h"

#include "base/clock.h"
#include "base/text.h"
#include "probe/channel.h"

#include <string.h>

enum {
    BATCH_SIZE = 8,   /* a candidate takes 20 to 100 ms, so the budget is looked at about twice a second */
    GRACE_MS = 10000, /* how long past the deadline a runtime may take to finish what it began */
};

static bool expect(const json_t *message, const char *type, Error *err) {
    if (strcmp(channel_type(message), type) == 0)
        return true;
    return error_set(err, "the program sent '%s' where '%s' was due", channel_type(message), type);
}

/* Sends a request, which it releases. The caller releases the answer; NULL if there is none of the type wanted. */
static json_t *exchange(const Paused *paused, const char *type, json_t *request, const char *wanted, int64_t deadline,
                        Error *err) {
    if (!channel_send(paused->channel, type, request, clock_now_ms() + GRACE_MS, err))
        return NULL;
    json_t *answer = channel_receive(paused->channel, deadline, err);
    if (answer && expect(answer, wanted, err))
        return answer;
    json_decref(answer);
    return NULL;
}

static bool ask_verdicts(const Paused *paused, Arena *arena, const char *type, json_t *request, const Batch *batch,
                         Error *err) {
    int64_t deadline = batch->deadline == CLOCK_NEVER ? CLOCK_NEVER : batch->deadline + GRACE_MS;
    json_t *answer = exchange(paused, type, request, "verdicts", deadline, err);
    bool ok = answer && message_read_verdicts(arena, answer, batch->verdicts, batch->count, err);
    json_decref(answer);
    return ok;
}

static json_t *request_about(const Patch *patch) {
    return json_pack("{s:o}", "candidate", message_from_patch(patch));
}

static bool judge(void *self, Arena *arena, const Batch *batch, Error *err) {
    json_t *patches = json_array();
    for (size_t i = 0; i < batch->count; i++)
        json_array_append_new(patches, message_from_patch(&batch->candidates[i].patch));
    json_t *request = json_pack("{s:o, s:i}", "candidates", patches, "deadline_ms", clock_left_ms(batch->deadline));
    return ask_verdicts(self, arena, "judge", request, batch, err);
}

bool paused_confirm(const Paused *paused, Arena *arena, Trial *trial, Error *err) {
    Batch batch = {&trial->candidate, &trial->verdict, 1, clock_now_ms() + GRACE_MS + paused->settings->fuzz_ms};
    return ask_verdicts(paused, arena, "confirm", request_about(&trial->candidate.patch), &batch, err);
}

bool paused_needs_rollback(const Verdict *verdict) {
    return !verdict->exact || verdict->outcome == CHECK_FAILED;
}

/* It takes as long as the work since the checkpoints, which only the program knows and bounds. */
bool paused_try_rollback(const Paused *paused, Arena *arena, Trial *trial, const char **obstacle, Error *err) {
    Verdict rolled;
    Batch batch = {&trial->candidate, &rolled, 1, CLOCK_NEVER};
    if (!ask_verdicts(paused, arena, "try_rollback", request_about(&trial->candidate.patch), &batch, err))
        return false;
    *obstacle = rolled.exact ? NULL : str_format(arena, "no checkpoint serves: %s", rolled.resume ? rolled.resume : "");
    if (rolled.exact) {
        trial->verdict.exact = true;
        trial->verdict.outcome = rolled.outcome;
        trial->verdict.detail = rolled.detail;
        trial->verdict.resume = rolled.resume;
    }
    return true;
}

/* There is no deadline for the answer: giving up could leave the program going on with a patch that nobody recorded. */
bool paused_commit(const Paused *paused, Error *err) {
    json_t *answer = exchange(paused, "commit", json_object(), "committed", CLOCK_NEVER, err);
    bool ok = answer != NULL;
    json_decref(answer);
    return ok;
}

Judge paused_judge(Paused *paused) {
    return (Judge){.self = paused, .batch_size = BATCH_SIZE, .judge = judge};
}

bool paused_hold(const Paused *paused, Arena *arena, SourceTexts *running, Error *err) {
    json_t *answer = exchange(paused, "hold", json_object(), "sources", clock_now_ms() + GRACE_MS, err);
    bool ok = answer && message_read_texts(arena, json_object_get(answer, "files"), running, err);
    json_decref(answer);
    return ok;
}

/* The program bounds the time. An answer that came late would be taken for that to the commit. */
RegressionTest paused_write_test(const Paused *paused, Arena *arena, const Patch *patch) {
    Error err;
    json_t *answer = exchange(paused, "write_test", request_about(patch), "test", CLOCK_NEVER, &err);
    if (!answer)
        return (RegressionTest){.obstacle = str_format(arena, "%s", err.text)};
    RegressionTest test = {message_text(arena, answer, "source", NULL), message_text(arena, answer, "obstacle", NULL),
                           message_frame(arena, json_object_get(answer, "trace"))};
    json_decref(answer);
    return test;
}

void paused_kept(const Paused *paused, Arena *arena, const char *calls_file) {
    Error ignored;
    json_t *fields = json_pack("{s:s, s:b}", "calls", text_valid(arena, str_from(calls_file ? calls_file : "")),
                               "summary", paused->settings->healed_status == HEALED_STATUS_NONE);
    channel_send(paused->channel, "kept", fields, clock_now_ms() + GRACE_MS, &ignored);
}

void paused_decline(int channel) {
    Error ignored;
    channel_send(channel, "decline", json_object(), clock_now_ms() + GRACE_MS, &ignored);
}

void paused_decline_again(int channel) {
    Error ignored;
    channel_send(channel, "decline", json_pack("{s:b}", "is_repeat", true), clock_now_ms() + GRACE_MS, &ignored);
}
