/* A first replay counts the steps, and peeks at the first few. If others are to be shown, a second peeks at those. */
#include "trace/story.h"

#include "trace/changes.h"
#include "trace/moments.h"
#include "trace/replay.h"

enum { BYTES_FOR_A_MOMENT = 64, MOST_MOMENTS = 600, MOST_NAMED_CALLS = 3, MOST_YIELDS = 3, MOST_PATH = 1 << 20 };
enum { ANY_KIND = ~0U >> 1 };

/* What happened within one statement. Each is a step, or 0. */
typedef struct {
    uint32_t yields[MOST_YIELDS]; /* the first ones, and then the last */
    uint32_t yield_count;
    uint32_t raise;
    uint32_t from_time, until_time;
} Events;

typedef struct {
    const Inquiry *inquiry;
    uint32_t frame;
    Moments moments;
    Events *events; /* for each moment */
    uint32_t last_step, last_raise;
    bool has_ended;
    size_t margin;
    Replayed replayed;
} Telling;

FrameOutline story_outline(const Inquiry *inquiry, uint32_t frame) {
    const Routine *routine = frame_routine(inquiry->frames, frame);
    return (FrameOutline){.arena = inquiry->arena, .source = shelf_get(&inquiry->traced->shelf, routine->path)};
}

static Events events_in(const Telling *telling, const Moment *moment) {
    const ProbeDesk *desk = telling->replayed.desk;
    const Step *steps = desk->steps;
    Events events = {.from_time = steps[moment->start].time, .until_time = steps[moment->end].time};
    if (moment->end == telling->last_step && !telling->has_ended)
        events.until_time = desk->answer.time;
    for (uint32_t i = moment->start; i <= moment->end; i++) {
        if (steps[i].kind == STEP_RAISE)
            events.raise = i;
        if (steps[i].kind == STEP_YIELD) {
            events.yields[MIN(events.yield_count, MOST_YIELDS - 1)] = i;
            events.yield_count++;
        }
    }
    return events;
}

static void read_steps(Telling *telling, uint32_t wanted_pass, Path *path) {
    const Inquiry *inquiry = telling->inquiry;
    const ProbeDesk *desk = telling->replayed.desk;
    uint32_t count = MIN(desk->answer.step_count, ANSWER_MOST_STEPS);
    FrameOutline outline = story_outline(inquiry, telling->frame);
    size_t most = MIN(inquiry->most_bytes / BYTES_FOR_A_MOMENT, MOST_MOMENTS);
    telling->has_ended = telling->replayed.is_done;
    telling->last_step = count ? count - 1 : 0;
    if (desk->answer.skipped_lines) {
        inquiry_note(inquiry, "It took more than %d million steps, and only those are followed.",
                     ANSWER_MOST_STEPS / 1000000);
        telling->replayed.fidelity = MAX(telling->replayed.fidelity, FIDELITY_PARTIAL);
        count -= telling->has_ended;
    }
    telling->moments = moments_fold(&outline, desk->steps, count, wanted_pass, most);
    telling->events = ARENA_NEW(inquiry->arena, Events, telling->moments.count);
    telling->margin = SIZE_MAX;
    for (size_t i = 0; i < telling->moments.count; i++) {
        const Moment *moment = &telling->moments.items[i];
        telling->margin = MIN(telling->margin, moment->statement->indent);
        if (!moment_is_gap(moment))
            telling->events[i] = events_in(telling, moment);
    }
    for (uint32_t i = 0; i < count; i++) {
        const Step *step = &desk->steps[i];
        telling->last_raise = step->kind == STEP_RAISE ? i : telling->last_raise;
        const Statement *statement = path && step->kind == STEP_LINE ? outline_at(&outline, step->line) : NULL;
        if (statement && path->count < MOST_PATH && (!path->count || path->items[path->count - 1] != statement))
            LIST_PUSH(inquiry->arena, path, statement);
    }
    if (path && path->count == MOST_PATH)
        inquiry_note(inquiry, "only the first %d statements of a call are compared", MOST_PATH);
}

static FrameList steps_to_peek_at(const Telling *telling) {
    Arena *arena = telling->inquiry->arena;
    FrameList steps = {0};
    LIST_PUSH(arena, &steps, 0);
    LIST_PUSH(arena, &steps, telling->last_step);
    if (frame_last_run(telling->inquiry->frames, telling->frame)->end == RUN_RAISED)
        LIST_PUSH(arena, &steps, telling->last_raise);
    for (size_t i = 0; i < telling->moments.count; i++) {
        const Events *events = &telling->events[i];
        LIST_PUSH(arena, &steps, telling->moments.items[i].start);
        LIST_PUSH(arena, &steps, telling->moments.items[i].end);
        LIST_PUSH(arena, &steps, events->raise);
        for (size_t k = 0; k < MOST_YIELDS; k++)
            LIST_PUSH(arena, &steps, events->yields[k]);
    }
    frame_list_sort(&steps);
    return steps;
}

static Replayed follow(const Telling *telling) {
    const Inquiry *inquiry = telling->inquiry;
    return replay_run(inquiry, telling->frame, frame_end_time(inquiry->frames, telling->frame), 0);
}

/* Two replays from one snapshot make the same objects, so their peeks can be compared. */
static void peek_at_the_rest(Telling *telling) {
    FrameList steps = steps_to_peek_at(telling);
    Order *order = replay_order(telling->inquiry, ORDER_FOLLOW);
    order->frame = telling->frame;
    for (size_t i = 0; i < steps.count && order->number_count < ORDER_MOST_NUMBERS; i++) {
        bool is_repeat = i && steps.items[i] == steps.items[i - 1];
        if (!is_repeat && !replay_peek(telling->replayed.peeks, steps.items[i], ANY_KIND))
            order->numbers[order->number_count++] = steps.items[i];
    }
    if (!order->number_count)
        return;
    Replayed again = follow(telling);
    json_array_extend(telling->replayed.peeks, again.peeks);
    json_decref(again.peeks);
    telling->replayed.fidelity = MAX(telling->replayed.fidelity, again.fidelity);
}

static void check_peeks(Telling *telling) {
    FrameList steps = steps_to_peek_at(telling);
    for (size_t i = 0; i < steps.count && telling->replayed.fidelity == FIDELITY_EXACT; i++) {
        if (replay_peek(telling->replayed.peeks, steps.items[i], ANY_KIND))
            continue;
        inquiry_note(telling->inquiry, "Some values could not be read in time, so changes may be missing.");
        telling->replayed.fidelity = FIDELITY_PARTIAL;
    }
}

static json_t *peek_of(const Telling *telling, uint32_t step) {
    return replay_peek(telling->replayed.peeks, step, ANY_KIND);
}

static void set_unless_empty(json_t *object, const char *key, json_t *value) {
    if (json_array_size(value) || json_object_size(value) || json_integer_value(value) || json_is_string(value))
        json_object_set(object, key, value);
    json_decref(value);
}

static bool array_has(const json_t *array, const json_t *value) {
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_equal(json_array_get(array, i), value))
            return true;
    return false;
}

/* Resuming what a statement has itself called, as an await does, is no news. */
static void add_calls(const Inquiry *inquiry, uint32_t frame, uint32_t from, uint32_t until, json_t *step) {
    const Frames *frames = inquiry->frames;
    json_t *calls = json_array();
    json_t *resumes = json_array();
    json_int_t more = 0;
    uint32_t last_resumed = 0;
    for (uint32_t run = from - 1; (run = frame_next_inner(frames, frame, run + 1, until));) {
        uint32_t inner = frame_of_run(frames, run);
        if (inner == run && json_array_size(calls) == MOST_NAMED_CALLS)
            more++;
        else if (inner == run)
            json_array_append_new(calls, inquiry_frame_name(inquiry, inner));
        if (inner >= from || inner == last_resumed || json_array_size(resumes) == MOST_NAMED_CALLS)
            continue;
        json_t *name = inquiry_frame_name(inquiry, inner);
        if (!array_has(resumes, name))
            json_array_append(resumes, name);
        json_decref(name);
        last_resumed = inner;
    }
    set_unless_empty(step, "calls", calls);
    set_unless_empty(step, "more_calls", json_integer(more));
    set_unless_empty(step, "resumes", resumes);
}

static void add_yields(const Telling *telling, const Events *events, json_t *step) {
    json_t *yields = json_array();
    for (size_t i = 0; i < MIN(events->yield_count, MOST_YIELDS); i++) {
        json_t *subject = json_object_get(peek_of(telling, events->yields[i]), "subject");
        if (subject)
            json_array_append(yields, subject);
    }
    json_int_t untold = (json_int_t)(events->yield_count - json_array_size(yields));
    bool is_waiting = json_is_true(json_object_get(peek_of(telling, events->yields[0]), "is_waiting"));
    set_unless_empty(step, "yields", yields);
    set_unless_empty(step, is_waiting ? "waits" : "more_yields", json_integer(untold));
}

/* NULL if it is not worth showing. */
static json_t *tell_moment(const Telling *telling, const Moment *moment, const Events *events) {
    const Statement *statement = moment->statement;
    json_int_t indent = (json_int_t)(statement->indent - telling->margin);
    if (moment->omitted)
        return json_pack("{sI}", "omitted", (json_int_t)moment->omitted);
    if (moment->skipped_passes)
        return json_pack("{sI sI}", "skipped_passes", (json_int_t)moment->skipped_passes, "indent", indent);
    json_t *step =
        json_pack("{sI sI ss}", "line", (json_int_t)statement->first_line, "indent", indent, "code", statement->code);
    set_unless_empty(step, "pass", json_integer(moment->pass));
    size_t bare_size = json_object_size(step);
    add_calls(telling->inquiry, telling->frame, events->from_time, events->until_time, step);
    add_yields(telling, events, step);
    if (events->raise)
        set_unless_empty(step, "raises", json_incref(json_object_get(peek_of(telling, events->raise), "subject")));
    set_unless_empty(
        step, "changes",
        changes_between(telling->inquiry->arena, peek_of(telling, moment->start), peek_of(telling, moment->end)));
    if (moment->is_leaving && json_object_size(step) == bare_size) {
        json_decref(step);
        return NULL;
    }
    if (moment->is_leaving)
        json_object_set_new(step, "leaves", json_true());
    return step;
}

static json_t *tell_beginning(const Telling *telling) {
    static const char *const kinds[] = {"function", "generator", "coroutine", "async generator"};
    const Inquiry *inquiry = telling->inquiry;
    const Frames *frames = inquiry->frames;
    const Routine *routine = frame_routine(frames, telling->frame);
    const RecordedCode *code = &frames->recording->codes[frames->runs[telling->frame].code];
    const char *thread = json_string_value(json_object_get(peek_of(telling, 0), "thread"));
    return json_pack("{so ss sI ss sI ss so ss? sO?}", "id", inquiry_frame_name(inquiry, telling->frame), "file",
                     routine->file, "line", (json_int_t)code->line, "function", routine->name, "calls_of_function",
                     (json_int_t)routine->calls, "kind", kinds[code->kind % COUNT(kinds)], "caller",
                     inquiry_frame_name(inquiry, frame_caller(frames, telling->frame)), "thread",
                     thread && thread[0] ? thread : NULL, "arguments",
                     json_object_get(peek_of(telling, 0), "arguments"));
}

static void tell_end(const Telling *telling, json_t *story) {
    const Frames *frames = telling->inquiry->frames;
    RunEnd end = frame_last_run(frames, telling->frame)->end;
    json_t *subject = telling->has_ended ? json_object_get(peek_of(telling, telling->last_step), "subject") : NULL;
    if (telling->has_ended && !subject && end == RUN_RAISED && telling->last_raise)
        subject = json_object_get(peek_of(telling, telling->last_raise), "subject");
    inquiry_set_end(story, end, subject);
    json_object_set_new(story, "replay", json_string(fidelity_names[telling->replayed.fidelity]));
    if (!telling->moments.count)
        add_calls(telling->inquiry, telling->frame, telling->frame + 1, frame_end_time(frames, telling->frame), story);
}

json_t *story_tell(const Inquiry *inquiry, uint32_t frame, uint32_t wanted_pass, Path *path) {
    Telling telling = {.inquiry = inquiry, .frame = frame};
    replay_order(inquiry, ORDER_FOLLOW)->frame = frame;
    telling.replayed = follow(&telling);
    bool has_begun = telling.replayed.desk->answer.step_count > 0;
    read_steps(&telling, wanted_pass, path);
    if (has_begun) {
        peek_at_the_rest(&telling);
        check_peeks(&telling);
    }

    json_t *story = tell_beginning(&telling);
    json_t *steps = json_array();
    for (size_t i = 0; i < telling.moments.count; i++)
        json_array_append_new(steps, tell_moment(&telling, &telling.moments.items[i], &telling.events[i]));
    json_object_set_new(story, "steps", steps);
    tell_end(&telling, story);
    json_decref(telling.replayed.peeks);
    return story;
}
