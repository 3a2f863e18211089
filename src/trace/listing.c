#include "trace/listing.h"

#include "base/clock.h"
#include "trace/replay.h"

enum { GLANCE_MS = 700, MOST_GLANCED = 80, MOST_ROWS = 400, MOST_ROUTINES = 2000 };
/* Of one frame's callees. Those in between are counted, but for a few that raised. */
enum { FIRST_CALLEES = 6, LAST_CALLEES = 2, RAISING_CALLEES = 3, FIRST_AT_THE_TOP = 16 };

typedef struct {
    uint32_t frame;   /* 0 for a gap */
    uint32_t omitted; /* calls in a gap, or below a frame at the last level */
    size_t depth;
} Row;
typedef LIST(Row) Rows;

/* The next time, from `time` on, at which one of them begins or ends; UINT32_MAX if none. */
static uint32_t next_event(const Frames *frames, const FrameList *wanted, uint32_t time) {
    uint32_t next = UINT32_MAX;
    for (size_t i = 0; i < wanted->count; i++) {
        const Run *last = frame_last_run(frames, wanted->items[i]);
        bool ends = last->end == RUN_RETURNED || last->end == RUN_RAISED;
        if (wanted->items[i] >= time)
            next = MIN(next, wanted->items[i]);
        else if (ends && last->ended_at > time)
            next = MIN(next, last->ended_at - 1);
    }
    return next;
}

static json_t *glance_at(const Inquiry *inquiry, FrameList *wanted) {
    json_t *peeks = json_array();
    int64_t deadline = clock_now_ms() + GLANCE_MS;
    frame_list_sort(wanted);
    uint32_t time = next_event(inquiry->frames, wanted, 0);
    bool is_whole = true;
    while (time != UINT32_MAX && clock_left_ms(deadline)) {
        Order *order = replay_order(inquiry, ORDER_GLANCE);
        replay_stretch(inquiry, time, &order->frame, &order->until);
        for (size_t i = 0; i < wanted->count; i++)
            order->numbers[order->number_count++] = wanted->items[i];
        uint32_t until = order->until;
        Replayed replayed = replay_run(inquiry, time, until, clock_left_ms(deadline) + 1);
        is_whole = is_whole && replayed.is_done;
        json_array_extend(peeks, replayed.peeks);
        json_decref(replayed.peeks);
        time = until == UINT32_MAX ? until : next_event(inquiry->frames, wanted, until);
    }
    if (time != UINT32_MAX || (!is_whole && !clock_left_ms(deadline)))
        inquiry_note(inquiry, "Values that would take long to replay are left out; 'show FRAME' gives them.");
    return peeks;
}

static json_t *describe_row(const Inquiry *inquiry, const Row *row, const json_t *peeks) {
    json_t *entry = json_pack("{sI}", "depth", (json_int_t)row->depth);
    if (!row->frame) {
        json_object_set_new(entry, "omitted", json_integer(row->omitted));
        return entry;
    }
    const json_t *beginning = replay_peek(peeks, row->frame, 1U << STEP_ENTER);
    const json_t *end = replay_peek(peeks, row->frame, 1U << STEP_RETURN | 1U << STEP_UNWIND | 1U << STEP_RAISE);
    json_object_set_new(entry, "id", inquiry_frame_name(inquiry, row->frame));
    if (beginning)
        json_object_set(entry, "arguments", json_object_get(beginning, "arguments"));
    if (!frame_caller(inquiry->frames, row->frame) && json_string_length(json_object_get(beginning, "thread")))
        json_object_set(entry, "thread", json_object_get(beginning, "thread"));
    inquiry_set_end(entry, frame_last_run(inquiry->frames, row->frame)->end, json_object_get(end, "subject"));
    if (row->omitted)
        json_object_set_new(entry, "callees", json_integer(row->omitted));
    return entry;
}

static json_t *describe_rows(const Inquiry *inquiry, const Rows *rows) {
    FrameList wanted = {0};
    for (size_t depth = 0; depth < rows->count; depth++)
        for (size_t i = 0; i < rows->count && wanted.count < MOST_GLANCED; i++)
            if (rows->items[i].depth == depth && rows->items[i].frame &&
                !frame_is_import(inquiry->frames, rows->items[i].frame))
                LIST_PUSH(inquiry->arena, &wanted, rows->items[i].frame);
    json_t *peeks = glance_at(inquiry, &wanted);
    json_t *entries = json_array();
    for (size_t i = 0; i < rows->count; i++)
        json_array_append_new(entries, describe_row(inquiry, &rows->items[i], peeks));
    json_decref(peeks);
    return entries;
}

json_t *listing_of_frames(const Inquiry *inquiry, const FrameList *frames) {
    Rows rows = {0};
    for (size_t i = 0; i < frames->count; i++)
        LIST_PUSH(inquiry->arena, &rows, (Row){.frame = frames->items[i]});
    return describe_rows(inquiry, &rows);
}

static uint32_t count_callees(const Frames *frames, uint32_t frame) {
    uint32_t count = 0;
    for (uint32_t callee = 0; (callee = frame_next_callee(frames, frame, callee));)
        count++;
    return count;
}

static void add_branch(const Inquiry *inquiry, uint32_t frame, size_t depth, size_t levels_below, Rows *rows);

static void add_callees(const Inquiry *inquiry, uint32_t frame, size_t depth, size_t levels, Rows *rows) {
    const Frames *frames = inquiry->frames;
    uint32_t count = count_callees(frames, frame);
    uint32_t first = depth <= 1 ? FIRST_AT_THE_TOP : FIRST_CALLEES;
    uint32_t position = 0;
    uint32_t raising = 0;
    uint32_t omitted = 0;
    for (uint32_t callee = 0; (callee = frame_next_callee(frames, frame, callee)); position++) {
        bool is_at_an_end = position < first || count - position <= LAST_CALLEES || count == first + LAST_CALLEES + 1;
        bool stands_out =
            !is_at_an_end && frame_last_run(frames, callee)->end == RUN_RAISED && raising++ < RAISING_CALLEES;
        if ((!is_at_an_end && !stands_out) || rows->count >= MOST_ROWS) {
            omitted++;
            continue;
        }
        if (omitted)
            LIST_PUSH(inquiry->arena, rows, (Row){.omitted = omitted, .depth = depth});
        omitted = 0;
        add_branch(inquiry, callee, depth, frame_is_import(frames, callee) ? 0 : levels - 1, rows);
    }
    if (omitted)
        LIST_PUSH(inquiry->arena, rows, (Row){.omitted = omitted, .depth = depth});
}

static void add_branch(const Inquiry *inquiry, uint32_t frame, size_t depth, size_t levels_below, Rows *rows) {
    uint32_t hidden = levels_below ? 0 : count_callees(inquiry->frames, frame);
    LIST_PUSH(inquiry->arena, rows, (Row){.frame = frame, .omitted = hidden, .depth = depth});
    if (levels_below)
        add_callees(inquiry, frame, depth + 1, levels_below, rows);
}

json_t *listing_of_tree(const Inquiry *inquiry, uint32_t frame, size_t depth) {
    Rows rows = {0};
    if (frame)
        add_branch(inquiry, frame, 0, depth, &rows);
    else
        add_callees(inquiry, 0, 0, depth, &rows);
    return describe_rows(inquiry, &rows);
}

json_t *listing_of_routines(const Inquiry *inquiry) {
    const Frames *frames = inquiry->frames;
    json_t *entries = json_array();
    for (uint32_t frame = 1; frame < frames->end && json_array_size(entries) < MOST_ROUTINES; frame++) {
        if (frames->numbers[frame] != 1)
            continue;
        const Routine *routine = frame_routine(frames, frame);
        json_array_append_new(entries, json_pack("{ss ss sI}", "file", routine->file, "function", routine->name,
                                                 "calls", (json_int_t)routine->calls));
    }
    if (json_array_size(entries) == MOST_ROUTINES)
        inquiry_note(inquiry, "only the first %d functions are listed", MOST_ROUTINES);
    return entries;
}
