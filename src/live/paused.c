#include "live/paused.h"

#include "base/clock.h"
#include "live/policy.h"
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

bool paused_receive_crash(Arena *arena, int channel, Crash *out, Error *err) {
    json_t *message = channel_receive(channel, CLOCK_NEVER, err);
    bool ok = message && expect(message, "crash", err) && message_read_crash(arena, message, out, err);
    json_decref(message);
    return ok;
}

static bool receive_verdicts(const Paused *paused, Arena *arena, const Batch *batch, Error *err) {
    json_t *answer = channel_receive(paused->channel, batch->deadline + GRACE_MS, err);
    bool ok = answer && expect(answer, "verdicts", err) &&
              message_read_verdicts(arena, answer, batch->verdicts, batch->count, err);
    json_decref(answer);
    return ok;
}

static bool judge(void *self, Arena *arena, const Batch *batch, Error *err) {
    const Paused *paused = self;
    json_t *patches = json_array();
    for (size_t i = 0; i < batch->count; i++)
        json_array_append_new(patches, message_from_patch(&batch->candidates[i].patch));
    json_t *request = json_pack("{s:o, s:i}", "candidates", patches, "deadline_ms", clock_left_ms(batch->deadline));
    return channel_send(paused->channel, "judge", request, batch->deadline + GRACE_MS, err) &&
           receive_verdicts(paused, arena, batch, err);
}

/* Replaces the trial's verdict with one from a longer look. */
static bool confirm(const Paused *paused, Arena *arena, Trial *trial, Error *err) {
    int64_t deadline = clock_now_ms() + GRACE_MS + paused->settings->fuzz_ms;
    Batch batch = {&trial->candidate, &trial->verdict, 1, deadline};
    json_t *request = json_pack("{s:o}", "candidate", message_from_patch(&trial->candidate.patch));
    return channel_send(paused->channel, "confirm", request, deadline, err) &&
           receive_verdicts(paused, arena, &batch, err);
}

/* There is no deadline for the answer: giving up could leave the program going on with a patch that nobody recorded. */
static bool commit(const Paused *paused, Error *err) {
    if (!channel_send(paused->channel, "commit", json_object(), clock_now_ms() + GRACE_MS, err))
        return false;
    json_t *answer = channel_receive(paused->channel, CLOCK_NEVER, err);
    bool ok = answer && expect(answer, "committed", err);
    json_decref(answer);
    return ok;
}

static bool offer(void *self, Arena *arena, Trial *trial, Error *err) {
    const Paused *paused = self;
    trial->refusal = policy_objection(arena, paused->settings, trial);
    if (trial->refusal)
        return true;
    if (!confirm(paused, arena, trial, err))
        return false;
    trial->refusal = policy_objection(arena, paused->settings, trial);
    return trial->refusal || commit(paused, err);
}

Judge paused_judge(Paused *paused) {
    return (Judge){.self = paused, .batch_size = BATCH_SIZE, .judge = judge};
}

Taker paused_taker(Paused *paused) {
    return (Taker){.self = paused, .offer = offer};
}

void paused_decline(int channel) {
    Error ignored;
    channel_send(channel, "decline", json_object(), clock_now_ms() + GRACE_MS, &ignored);
}
