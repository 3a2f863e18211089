#include "trace/replay.h"

#include "base/clock.h"

#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LEAST_LIMIT_MS = 10000, SLOWDOWN = 30, TICK_MS = 10, PAST_THE_END_MS = 300, CANCEL_MS = 5000 };

const char *const fidelity_names[FIDELITY_COUNT] = {"exact", "doubtful", "partial", "diverged"};

typedef enum { WAIT_OVER, WAIT_LOST, WAIT_TOO_LONG, WAIT_PAST_THE_END } Wait;

Order *replay_order(const Inquiry *inquiry, OrderKind kind) {
    ProbeDesk *desk = &inquiry->traced->capture.recording->desk;
    memset(&desk->order, 0, sizeof desk->order);
    desk->order.kind = kind;
    return &desk->order;
}

static Snapshot *snapshot_before(Capture *capture, uint32_t time) {
    Snapshot *found = NULL;
    for (size_t i = 0; i < capture->snapshots.count; i++)
        if (capture->snapshots.items[i].time <= time && capture->snapshots.items[i].connection >= 0)
            found = &capture->snapshots.items[i];
    return found;
}

void replay_stretch(const Inquiry *inquiry, uint32_t time, uint32_t *start, uint32_t *end) {
    const Capture *capture = &inquiry->traced->capture;
    *start = 0;
    *end = UINT32_MAX;
    for (size_t i = 0; i < capture->snapshots.count; i++) {
        uint32_t taken = capture->snapshots.items[i].time;
        if (taken <= time)
            *start = MAX(*start, taken);
        else
            *end = MIN(*end, taken);
    }
}

static int64_t usual_limit_ms(const Capture *capture, const Snapshot *from, uint32_t until) {
    int64_t until_ms = capture->elapsed_ms;
    for (size_t i = capture->snapshots.count; i-- > 0 && capture->snapshots.items[i].time > until;)
        until_ms = capture->snapshots.items[i].taken_ms;
    return LEAST_LIMIT_MS + capture->recording->desk.order.extra_ms + SLOWDOWN * MAX(0, until_ms - from->taken_ms);
}

/* A program that was killed may have been in a loop that a replay would never leave. */
static bool is_past_the_end(const Capture *capture) {
    const Recording *recording = capture->recording;
    const Answer *answer = &recording->desk.answer;
    return (capture->was_stopped || WIFSIGNALED(capture->wait_status)) && answer->time >= recording->time &&
           answer->journal_at >= recording->journal_bytes;
}

static bool hear_status(int connection, int timeout_ms, int *status, bool *is_lost) {
    struct pollfd snapshot = {.fd = connection, .events = POLLIN};
    if (poll(&snapshot, 1, timeout_ms) <= 0)
        return false;
    *is_lost = recv(connection, status, sizeof *status, MSG_WAITALL) != sizeof *status;
    return true;
}

static bool say(int connection, char word) {
    return send(connection, &word, 1, MSG_NOSIGNAL) == 1;
}

/* Peeks have limits of their own, so their time does not count. */
static Wait await_replay(const Traced *traced, int connection, int64_t limit_ms, int *status) {
    const Capture *capture = &traced->capture;
    bool is_lost = !say(connection, SNAPSHOT_GO);
    int64_t spent = 0;
    int64_t spent_past_the_end = 0;
    for (int64_t last = clock_now_ms(); !is_lost && !hear_status(connection, TICK_MS, status, &is_lost);) {
        int64_t now = clock_now_ms();
        int64_t tick = capture->recording->desk.answer.is_peeking ? 0 : now - last;
        last = now;
        spent += tick;
        spent_past_the_end += is_past_the_end(capture) ? tick : 0;
        if (spent < limit_ms && spent_past_the_end < PAST_THE_END_MS && !traced_is_cancelled(traced))
            continue;
        if (!say(connection, SNAPSHOT_CANCEL) || !hear_status(connection, CANCEL_MS, status, &is_lost) || is_lost)
            return WAIT_LOST;
        return spent_past_the_end < PAST_THE_END_MS ? WAIT_TOO_LONG : WAIT_PAST_THE_END;
    }
    return is_lost ? WAIT_LOST : WAIT_OVER;
}

static json_t *read_peeks(const ProbeDesk *desk) {
    json_t *peeks = json_array();
    for (Str rest = {desk->text, MIN(desk->answer.text_bytes, ANSWER_TEXT_BYTES)}; rest.len;) {
        Str line = str_cut(&rest, '\n');
        json_t *peek = json_loadb(line.data, line.len, 0, NULL);
        if (peek)
            json_array_append_new(peeks, peek);
    }
    return peeks;
}

static const char *place_of(const Inquiry *inquiry, uint32_t run) {
    if (!run || run >= inquiry->frames->end)
        return "outside the traced code";
    const char *name = frame_name(inquiry->arena, inquiry->frames, frame_of_run(inquiry->frames, run));
    return str_format(inquiry->arena, "in %s", name);
}

static Fidelity judge_doubt(const Inquiry *inquiry, const Answer *answer) {
    static const char *const doubts[DOUBT_COUNT] = {
        [DOUBT_RACE] = "two threads ran at once, so values that they share may differ from the original's",
        [DOUBT_FILE] =
            "a library opened a file by itself, which may have changed, so values may differ from the original's",
        [DOUBT_OUTPUT] = "it wrote other bytes than the original, so other values may differ too",
        [DOUBT_RESULT] = "a call gave another result than in the original, so other values may differ too",
    };
    if (answer->doubt == DOUBT_NONE || answer->doubt >= DOUBT_COUNT)
        return FIDELITY_EXACT;
    bool has_diverged = answer->doubt >= DOUBT_OUTPUT;
    inquiry_note(inquiry, "The replay %s %s: %s.", has_diverged ? "diverged" : "is in doubt from a point",
                 place_of(inquiry, answer->doubted_run), doubts[answer->doubt]);
    return has_diverged ? FIDELITY_DIVERGED : FIDELITY_DOUBTFUL;
}

static void note_end_of_recording(const Inquiry *inquiry, const char *place) {
    const Recording *recording = inquiry->traced->capture.recording;
    if (recording->journal_filled_at)
        inquiry_note(inquiry, "Nothing can be replayed after the program's first %d GB of input.",
                     RECORDING_JOURNAL_BYTES >> 30);
    else
        inquiry_note(inquiry, "The recording ends %s.", place);
}

static Fidelity judge_end(const Inquiry *inquiry, const Answer *answer, Wait wait, int status) {
    const char *place = place_of(inquiry, answer->current_run);
    if (answer->end == REPLAY_DONE)
        return FIDELITY_EXACT;
    if (answer->end == REPLAY_AT_THE_END || wait == WAIT_PAST_THE_END)
        note_end_of_recording(inquiry, place);
    else if (answer->end == REPLAY_UNCONFINED)
        inquiry_note(inquiry, "Nothing can be replayed here, since a replay's sandbox needs seccomp.");
    else if (wait == WAIT_TOO_LONG)
        inquiry_note(inquiry, "The replay took too long, and was stopped %s.", place);
    else if (answer->end == REPLAY_DIVERGED)
        inquiry_note(inquiry, "The replay diverged %s: %.*s. Nothing after that is shown.", place, DETAIL_BYTES,
                     answer->detail);
    else if (WIFSIGNALED(status))
        inquiry_note(inquiry, "The replay was killed by signal %d %s.", WTERMSIG(status), place);
    else
        inquiry_note(inquiry, "The replay exited %s.", place);
    return answer->end == REPLAY_DIVERGED ? FIDELITY_DIVERGED : FIDELITY_PARTIAL;
}

Replayed replay_run(const Inquiry *inquiry, uint32_t from, uint32_t until, int64_t limit_ms) {
    Capture *capture = &inquiry->traced->capture;
    ProbeDesk *desk = &capture->recording->desk;
    Wait wait = WAIT_LOST;
    int status = 0;
    while (wait == WAIT_LOST) {
        Snapshot *snapshot = snapshot_before(capture, from);
        memset(&desk->answer, 0, sizeof desk->answer);
        madvise(desk->text, sizeof desk->text + sizeof desk->steps, MADV_REMOVE);
        if (!snapshot) {
            inquiry_note(inquiry, "There is no snapshot left to replay this from; start the session again.");
            return (Replayed){.fidelity = FIDELITY_PARTIAL, .desk = desk, .peeks = json_array()};
        }
        wait = await_replay(inquiry->traced, snapshot->connection,
                            limit_ms ? limit_ms : usual_limit_ms(capture, snapshot, until), &status);
        if (wait == WAIT_LOST) {
            close(snapshot->connection);
            snapshot->connection = -1;
        }
    }
    Fidelity by_doubt = judge_doubt(inquiry, &desk->answer);
    bool is_given_up = limit_ms && wait == WAIT_TOO_LONG;
    Fidelity by_end = is_given_up ? FIDELITY_PARTIAL : judge_end(inquiry, &desk->answer, wait, status);
    return (Replayed){MAX(by_doubt, by_end), desk->answer.end == REPLAY_DONE, desk, read_peeks(desk)};
}

json_t *replay_peek(const json_t *peeks, uint32_t label, unsigned kinds) {
    for (size_t i = json_array_size(peeks); i-- > 0;) {
        json_t *peek = json_array_get(peeks, i);
        json_int_t kind = json_integer_value(json_object_get(peek, "kind"));
        bool is_of_kind = kind >= 0 && kind <= STEP_UNWIND && kinds & 1U << kind;
        if (is_of_kind && json_integer_value(json_object_get(peek, "label")) == label)
            return peek;
    }
    return NULL;
}
