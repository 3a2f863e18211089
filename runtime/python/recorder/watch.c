#include "watch.h"

#include "events.h"
#include "peek.h"

/* Most frames are short, and then need no second replay. */
enum { EAGER_STEPS = 40, ROOM_FOR_THE_END = 2 };

static const Order *order;
static Answer *answer;
static uint32_t pending; /* frames whose end is still wanted, or steps whose peek is */
static uint32_t last_line;
static uint32_t supposed_depth;
static PyObject *supposed_error;

static int compare_numbers(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static bool is_listed(uint32_t number) {
    return bsearch(&number, order->numbers, order->number_count, sizeof number, compare_numbers) != NULL;
}

static bool is_watched(uint32_t frame) {
    if (order->kind == ORDER_GLANCE)
        return is_listed(frame);
    if (order->kind == ORDER_SCAN)
        return frame >= order->frame && frame < order->until && is_listed(recording->runs[frame].code);
    return frame == order->frame;
}

/* A glance wants only what happens before `until`. */
static bool will_end_in_time(uint32_t frame) {
    const Run *last = &recording->runs[recording->runs[frame].link];
    bool ends = last->end == RUN_RETURNED || last->end == RUN_RAISED;
    return ends && (order->kind != ORDER_GLANCE || (last->ended_at > order->frame && last->ended_at <= order->until));
}

static void count_done(void) {
    if (--pending == 0)
        replay_end(REPLAY_DONE, "");
}

void watch_begin(void) {
    order = &recording->desk.order;
    answer = &recording->desk.answer;
    answer->time = recorder_time;
    answer->current_run = recorder_current_run();
    if (order->kind == ORDER_FOLLOW)
        pending = order->number_count;
    for (uint32_t i = 0; order->kind == ORDER_GLANCE && i < order->number_count; i++) {
        uint32_t frame = order->numbers[i];
        pending += (frame >= order->frame && frame < order->until) + will_end_in_time(frame);
    }
    if (order->kind == ORDER_GLANCE)
        events_hear_exceptions();
}

static bool is_last_run(uint32_t run) {
    return recording->runs[recorder_frame_of(run)].link == run;
}

static void follow(StepKind kind, uint32_t line, PyObject *subject) {
    bool is_last =
        kind == STEP_RETURN || kind == STEP_UNWIND || (kind == STEP_YIELD && is_last_run(recorder_current_run()));
    uint32_t position = answer->step_count;
    if (position + ROOM_FOR_THE_END >= ANSWER_MOST_STEPS && !is_last) {
        answer->skipped_lines++;
        return;
    }
    recording->desk.steps[position] = (Step){.kind = kind, .line = line, .time = recorder_time};
    answer->step_count++;
    if (order->number_count ? is_listed(position) : position < EAGER_STEPS || is_last) {
        peek_at(position, kind, PEEK_ALL, subject);
        if (order->number_count)
            count_done();
    }
    if (is_last)
        replay_end(REPLAY_DONE, "");
}

static void add_hit(uint32_t frame) {
    if (answer->hit_count < ANSWER_MOST_HITS)
        recording->desk.hits[answer->hit_count++] = frame;
}

static void end_scan_if_over(void) {
    if (order->kind == ORDER_SCAN && !pending && recorder_time >= order->until)
        replay_end(REPLAY_DONE, "");
}

static void scan_entry(uint32_t frame) {
    if (peek_in_place("is_met_at_entry", frame, NULL)) {
        add_hit(frame);
    } else if (will_end_in_time(frame) && peek_in_place("awaits_end", frame, NULL)) {
        events_hear_exceptions();
        pending++;
    }
}

static void scan_exit(uint32_t frame, RunEnd end, PyObject *value) {
    if (!pending || !peek_in_place("awaits_end", frame, NULL))
        return;
    if (peek_in_place(end == RUN_RAISED ? "is_met_by_error" : "is_met_by_result", frame, value))
        add_hit(frame);
    pending--;
}

void watch_entered(uint32_t run) {
    uint32_t frame = recorder_frame_of(run);
    bool is_first = frame == run;
    if (!is_watched(frame)) {
        end_scan_if_over();
        return;
    }
    if (order->kind == ORDER_FOLLOW || order->kind == ORDER_EXECUTE)
        events_hear_lines(recording->runs[run].code);
    if (order->kind == ORDER_FOLLOW)
        follow(is_first ? STEP_ENTER : STEP_RESUME, last_line, NULL);
    if (order->kind == ORDER_GLANCE)
        events_hear_exceptions();
    if (order->kind == ORDER_GLANCE && is_first && frame < order->until) {
        peek_at(frame, STEP_ENTER, PEEK_ARGUMENTS, NULL);
        count_done();
    }
    if (order->kind == ORDER_SCAN && is_first)
        scan_entry(frame);
    end_scan_if_over();
}

static StepKind step_for(RunEnd end) {
    if (end == RUN_YIELDED)
        return STEP_YIELD;
    return end == RUN_RAISED ? STEP_UNWIND : STEP_RETURN;
}

void watch_left(uint32_t run, RunEnd end, PyObject *value) {
    uint32_t frame = recorder_frame_of(run);
    if (!is_watched(frame))
        return;
    if (order->kind == ORDER_FOLLOW)
        follow(step_for(end), last_line, value);
    if (!is_last_run(run))
        return;
    if (order->kind == ORDER_GLANCE && will_end_in_time(frame)) {
        if (value)
            peek_at(frame, step_for(end), PEEK_SUBJECT, value);
        count_done();
    }
    if (order->kind == ORDER_SCAN && end != RUN_YIELDED)
        scan_exit(frame, end, value);
    if (order->kind == ORDER_EXECUTE && !order->first_line)
        peek_execute(true, end == RUN_RETURNED ? value : NULL);
    if (order->kind == ORDER_EXECUTE)
        replay_end(REPLAY_DONE, "");
    end_scan_if_over();
}

static uint32_t watched_frame_running(PyObject *code) {
    uint32_t run = recorder_state == RECORDER_REPLAYING ? recorder_current_run() : 0;
    uint32_t frame = run ? recorder_frame_of(run) : 0;
    return frame && codes_object(recording->runs[run].code) == code && is_watched(frame) ? frame : 0;
}

bool watch_wants_lines(PyObject *code) {
    return watched_frame_running(code) && (order->kind == ORDER_FOLLOW || order->kind == ORDER_EXECUTE);
}

static bool is_at_statement(uint32_t line) {
    return line >= order->first_line && line <= order->last_line;
}

void watch_line(PyObject *code, uint32_t line) {
    if (!watch_wants_lines(code))
        return;
    bool is_new_visit = is_at_statement(line) && !(last_line && is_at_statement(last_line));
    last_line = line;
    if (order->kind == ORDER_FOLLOW)
        follow(STEP_LINE, line, NULL);
    else if (is_new_visit && ++answer->visits == order->visit)
        peek_execute(false, NULL);
}

/* The end of a loop or of an await is reported as an exception too. */
static bool is_only_an_end(PyObject *error) {
    return PyErr_GivenExceptionMatches(error, PyExc_StopIteration) ||
           PyErr_GivenExceptionMatches(error, PyExc_StopAsyncIteration);
}

/* Before 3.12 a frame's end does not say what was raised, so the last exception in it stands for that. */
void watch_raised(PyObject *code, PyObject *error) {
    if (recorder_state == RECORDER_SUPPOSING && !supposed_depth)
        supposed_error = new_reference(error);
    uint32_t frame = watched_frame_running(code);
    if (!frame)
        return;
    const Run *run = &recording->runs[recorder_current_run()];
    bool may_be_the_last = run->end == RUN_RAISED && (run->ended_at == recorder_time || !is_only_an_end(error));
    if (order->kind == ORDER_FOLLOW && (may_be_the_last || !is_only_an_end(error)))
        follow(STEP_RAISE, last_line, error);
    if (order->kind == ORDER_GLANCE && may_be_the_last && !events_tell_what_unwinds())
        peek_at(frame, STEP_RAISE, PEEK_SUBJECT, error);
    if (order->kind == ORDER_SCAN && may_be_the_last && pending)
        peek_in_place("note_error", frame, error);
}

void watch_supposed_entry(void) {
    supposed_depth++;
}

void watch_supposed_exit(RunEnd end, PyObject *value) {
    if (supposed_depth-- == 0)
        peek_at_supposed_end(step_for(end), end == RUN_RAISED && !value ? supposed_error : value);
}
