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

static bool judge(void *self, Arena *arena, const Batch *batch, Error *err) {
    const Paused *paused = self;
    json_t *patches = json_array();
    for (size_t i = 0; i < batch->count; i++)
        json_array_append_new(patches, message_from_patch(&batch->candidates[i].patch));
    json_t *request = json_pack("{s:o, s:i}", "candidates", patches, "deadline_ms", clock_left_ms(batch->deadline));
    if (!channel_send(paused->channel, "judge", request, batch->deadline + GRACE_MS, err))
        return false;

    json_t *answer = channel_receive(paused->channel, batch->deadline + GRACE_MS, err);
    bool ok = answer && expect(answer, "verdicts", err) &&
              message_read_verdicts(arena, answer, batch->verdicts, batch->count, err);
    json_decref(answer);
    return ok;
}

/* There is no deadline for the answer: giving up could leave the program going on with a patch that nobody recorded. */
static bool commit(const Paused *paused, Arena *arena, Trial *trial, Error *err) {
    json_t *request = json_pack("{s:o}", "candidate", message_from_patch(&trial->candidate.patch));
    if (!channel_send(paused->channel, "commit", request, clock_now_ms() + GRACE_MS, err))
        return false;
    json_t *answer = channel_receive(paused->channel, CLOCK_NEVER, err);
    if (!answer)
        return false;
    if (strcmp(channel_type(answer), "refused") == 0)
        trial->refusal = str_format(arena, "the program could not take it: %s",
                                    message_text(arena, answer, "reason", "no reason was given"));
    bool ok = trial->refusal || expect(answer, "committed", err);
    json_decref(answer);
    return ok;
}

static bool offer(void *self, Arena *arena, Trial *trial, Error *err) {
    const Paused *paused = self;
    trial->refusal = policy_objection(arena, paused->settings, trial);
    return trial->refusal || commit(paused, arena, trial, err);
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
