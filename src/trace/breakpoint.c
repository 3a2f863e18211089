#include "trace/breakpoint.h"

#include "trace/lookup.h"
#include "trace/replay.h"

#include <stdio.h>
#include <string.h>

enum { FIRST_BATCH = 2000, BATCH_GROWTH = 8, LARGEST_BATCH = 1 << 24, CONDITIONS_IN_A_MS = 20 };
enum { UNTRIED, PASSES, STOPS };

bool breakpoint_read(Arena *arena, const Frames *frames, Str text, Breakpoint **out, Error *err) {
    Breakpoint *breakpoint = *out = ARENA_NEW(arena, Breakpoint, 1);
    breakpoint->text = str_copy(arena, text).data;
    breakpoint->batch_size = FIRST_BATCH;
    Str name = str_cut(&text, ' ');
    text = str_trim(text);
    if (str_is(text, "if"))
        return error_set(err, "there is no condition after 'if'");
    if (text.len >= ORDER_TEXT_BYTES)
        return error_set(err, "the condition is too long");
    if (memchr(name.data, '#', name.len))
        return error_set(err, "'%.*s' is one call, and not a function; 'show' goes to it", STR_ARGS(name));
    if (text.len) {
        breakpoint->condition = str_copy(arena, str_trim(str_skip(text, str_starts(text, "if ") ? 2 : 0))).data;
        breakpoint->verdicts = ARENA_NEW(arena, unsigned char, frames->end);
    }
    return lookup_routines(arena, frames, name, &breakpoint->routines, err);
}

static bool is_call_of(const Frames *frames, const Breakpoint *breakpoint, uint32_t run) {
    return frames->numbers[run] && routines_contain(&breakpoint->routines, frame_routine(frames, run));
}

/* A batch stays between two snapshots, so that its replay is short. Gives the number of calls in it. */
static uint32_t choose_batch(const Inquiry *inquiry, Breakpoint *breakpoint, uint32_t first, int direction,
                             Order *order) {
    const Frames *frames = inquiry->frames;
    uint32_t start, end;
    uint32_t count = 0;
    uint32_t last = first;
    replay_stretch(inquiry, first, &start, &end);
    for (uint32_t run = first; run >= MAX(start, 1) && run < MIN(end, frames->end); run += (uint32_t)direction) {
        if (!is_call_of(frames, breakpoint, run))
            continue;
        if (count == breakpoint->batch_size || breakpoint->verdicts[run] != UNTRIED)
            break;
        breakpoint->verdicts[run] = PASSES;
        last = run;
        count++;
    }
    order->frame = MIN(first, last);
    order->until = MAX(first, last) + 1;
    breakpoint->batch_size = MIN(breakpoint->batch_size * BATCH_GROWTH, LARGEST_BATCH);
    return count;
}

static void try_batch(const Inquiry *inquiry, Breakpoint *breakpoint, uint32_t first, int direction) {
    const Frames *frames = inquiry->frames;
    Order *order = replay_order(inquiry, ORDER_SCAN);
    uint32_t count = choose_batch(inquiry, breakpoint, first, direction, order);
    uint32_t from = order->frame;
    uint32_t until = order->until;
    for (uint32_t code = 1; code <= frames->code_count && order->number_count < ORDER_MOST_NUMBERS; code++)
        if (routines_contain(&breakpoint->routines, frames->routine_of_code[code]))
            order->numbers[order->number_count++] = code;
    snprintf(order->text, sizeof order->text, "%s", breakpoint->condition);
    order->extra_ms = count / CONDITIONS_IN_A_MS;
    Replayed replayed = replay_run(inquiry, from, frame_end_time(frames, from), 0);

    const Answer *answer = &replayed.desk->answer;
    for (uint32_t i = 0; i < MIN(answer->hit_count, ANSWER_MOST_HITS); i++) {
        uint32_t hit = replayed.desk->hits[i];
        if (hit >= from && hit < until)
            breakpoint->verdicts[hit] = STOPS;
    }
    if (!replayed.is_done && !breakpoint->first_gap)
        breakpoint->first_gap = from;
    breakpoint->tried += count;
    breakpoint->failed += answer->failed_conditions;
    const json_t *failure = json_array_get(replayed.peeks, 0);
    json_int_t failed_frame = json_integer_value(json_object_get(failure, "label"));
    const char *error = json_string_value(json_object_get(failure, "error"));
    if (!breakpoint->first_failure && error && failed_frame >= from && failed_frame < until)
        breakpoint->first_failure = str_format(inquiry->traced->arena, "%s, in %s", error,
                                               frame_name(inquiry->arena, frames, (uint32_t)failed_frame));
    json_decref(replayed.peeks);
}

static bool always_fails(const Breakpoint *breakpoint) {
    return breakpoint->first_failure && breakpoint->failed >= breakpoint->tried;
}

/* A mistyped name would otherwise be tried on every call of a long run. */
static bool is_hopeless(const Breakpoint *breakpoint) {
    return always_fails(breakpoint) && breakpoint->routines.count == 1 &&
           (str_starts(str_from(breakpoint->first_failure), "NameError") ||
            str_starts(str_from(breakpoint->first_failure), "SyntaxError"));
}

uint32_t breakpoint_next(const Inquiry *inquiry, Breakpoint *breakpoint, uint32_t from, uint32_t to) {
    int direction = from < to ? 1 : -1;
    for (uint32_t run = from; run != to; run += (uint32_t)direction) {
        if (!is_call_of(inquiry->frames, breakpoint, run))
            continue;
        if (!breakpoint->condition)
            return run;
        if (breakpoint->verdicts[run] == UNTRIED && (is_hopeless(breakpoint) || traced_is_cancelled(inquiry->traced)))
            return 0;
        if (breakpoint->verdicts[run] == UNTRIED)
            try_batch(inquiry, breakpoint, run, direction);
        if (breakpoint->verdicts[run] == STOPS)
            return run;
    }
    return 0;
}

bool breakpoint_check(const Inquiry *inquiry, const Breakpoint *breakpoint, Error *err) {
    if (always_fails(breakpoint)) {
        error_record(err, 0, "the condition raises %s", breakpoint->first_failure);
        return error_hint(err, "it is a Python expression over the arguments, the globals, 'result' and 'error'");
    }
    if (breakpoint->first_gap)
        inquiry_note(inquiry,
                     "A replay ended early, so from %s on the condition may not have been tried on every call.",
                     frame_name(inquiry->arena, inquiry->frames, breakpoint->first_gap));
    if (breakpoint->first_failure)
        inquiry_note(inquiry, "The condition raised on %u of the %u calls tried, which are passed over; first %s.",
                     breakpoint->failed, breakpoint->tried, breakpoint->first_failure);
    return true;
}
