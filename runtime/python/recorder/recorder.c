#include "recorder.h"

#include "snapshot.h"
#include "table.h"
#include "watch.h"

#include <string.h>
#include <sys/mman.h>

enum { LONGEST_HASHED_TEXT = 256, RUNS_MAPPED_AT_ONCE = 1 << 14 };

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

RecorderState recorder_state;
Recording *recording;
uint32_t recorder_time = 1;

static _Thread_local __attribute__((tls_model("initial-exec"))) struct {
    uint32_t run;
    uint16_t number;
} this_thread;
static uint16_t thread_count;
static Table suspended; /* a frame's first run, by its address */

uint32_t recorder_current_run(void) {
    return this_thread.run;
}

uint32_t recorder_frame_of(uint32_t run) {
    return recording->runs[run].is_resumption ? recording->runs[run].link : run;
}

void recorder_stop(void) {
    if (recorder_state == RECORDER_REPLAYING)
        replay_end(recorder_time < recording->time ? REPLAY_DIVERGED : REPLAY_AT_THE_END, "it ended early");
    recorder_state = RECORDER_OFF;
    journal_stop();
}

/* It runs none of the program's code, and looks only at the top of a value. */
static uint32_t digest_of(PyObject *value) {
    PyTypeObject *type = value ? Py_TYPE(value) : NULL;
    if (type == &PyLong_Type || type == &PyBool_Type)
        return (uint32_t)PyObject_Hash(value) + 1;
    if (type == &PyFloat_Type) {
        double number = PyFloat_AsDouble(value);
        uint64_t bits;
        memcpy(&bits, &number, sizeof bits);
        return (uint32_t)(bits ^ bits >> 32);
    }
    bool is_text = type == &PyUnicode_Type;
    if (!is_text && type != &PyList_Type && type != &PyTuple_Type && type != &PyDict_Type && type != &PyBytes_Type)
        return 0;
    Py_ssize_t length = PyObject_Size(value);
    return (uint32_t)(is_text && length <= LONGEST_HASHED_TEXT ? PyObject_Hash(value) : length + 1);
}

/* That is quicker than a fault for each page. */
static void map_runs_ahead(void) {
    int saved_error = errno;
    uintptr_t start = (uintptr_t)&recording->runs[recorder_time] / RECORDING_ALIGNMENT * RECORDING_ALIGNMENT;
    if (recorder_time + RUNS_MAPPED_AT_ONCE < recording->most_runs)
        madvise((void *)start, RUNS_MAPPED_AT_ONCE * sizeof(Run), MADV_POPULATE_WRITE);
    errno = saved_error;
}

static void write_run(const Run *run) {
    if (recorder_time >= recording->most_runs) {
        recording->is_full = true;
        recorder_stop();
        return;
    }
    if (recorder_time % RUNS_MAPPED_AT_ONCE == 0)
        map_runs_ahead();
    recording->runs[recorder_time] = *run;
    if (run->is_resumption)
        recording->runs[run->link].link = recorder_time;
    this_thread.run = recorder_time++;
    atomic_store_explicit(&recording->time, recorder_time, memory_order_release);
}

static void check_run(const Run *run) {
    if (recorder_time >= recording->time || recorder_time == recording->journal_filled_at)
        replay_end(REPLAY_AT_THE_END, "");
    const Run *original = &recording->runs[recorder_time];
    if (original->code != run->code || original->within != run->within ||
        original->is_resumption != run->is_resumption || (run->is_resumption && original->link != run->link))
        replay_end(REPLAY_DIVERGED, "it made another call than the original");
    this_thread.run = recorder_time++;
    atomic_store_explicit(&recording->desk.answer.time, recorder_time, memory_order_relaxed);
    atomic_store_explicit(&recording->desk.answer.current_run, this_thread.run, memory_order_relaxed);
    watch_entered(this_thread.run);
}

static void enter_unrecorded(void) {
    if (recorder_state == RECORDER_SUPPOSING)
        watch_supposed_entry();
    if (recorder_state == RECORDER_FORKED) {
        recording->untraced_processes++;
        recorder_state = RECORDER_OFF;
    }
}

static void stop_if_closed(void) {
    if (recorder_state == RECORDER_RECORDING && atomic_load_explicit(&recording->is_closed, memory_order_relaxed))
        recorder_stop();
}

void recorder_enter(KnownCode code, const void *frame, bool may_resume) {
    stop_if_closed();
    if (recorder_state != RECORDER_RECORDING && recorder_state != RECORDER_REPLAYING) {
        enter_unrecorded();
        return;
    }
    journal_offer_turn();
    if (recorder_state == RECORDER_RECORDING && atomic_load_explicit(&recording->wants_snapshot, memory_order_relaxed))
        snapshot_take();
    if (!this_thread.number)
        this_thread.number = thread_count < UINT16_MAX ? ++thread_count : UINT16_MAX;
    Run run = {.code = code.number, .within = this_thread.run, .link = recorder_time, .thread = this_thread.number};
    if (code.is_resumable) {
        uint32_t *first = table_slot(&suspended, frame);
        run.is_resumption = may_resume && *first && recording->runs[*first].code == code.number;
        run.link = run.is_resumption ? *first : run.link;
        *first = 0;
    }
    if (recorder_state == RECORDER_RECORDING)
        write_run(&run);
    else if (recorder_state == RECORDER_REPLAYING)
        check_run(&run);
}

static void finish_run(Run *run, RunEnd end, PyObject *value) {
    uint32_t digest = digest_of(value);
    run->digest = digest ^ digest >> 16;
    run->heard = journal_position();
    run->ended_at = recorder_time;
    run->end = end;
}

static void check_end(const Run *original, RunEnd end, PyObject *value) {
    Run replayed = *original;
    finish_run(&replayed, end, value);
    if (original->end == RUN_UNFINISHED)
        replay_end(REPLAY_AT_THE_END, "");
    if (original->end != end)
        replay_end(REPLAY_DIVERGED, end == RUN_RAISED ? "it raised where the original did not"
                                                      : "it went on where the original raised or yielded");
    bool has_done_as_much = original->ended_at == replayed.ended_at && original->heard == replayed.heard;
    if (!has_done_as_much && !journal_has_race())
        replay_end(recording->journal_filled_at ? REPLAY_AT_THE_END : REPLAY_DIVERGED,
                   "it left out work that the original did");
    if (!has_done_as_much)
        replay_doubt(DOUBT_RACE);
    if (original->digest != replayed.digest)
        replay_doubt(DOUBT_RESULT);
}

void recorder_leave(KnownCode code, const void *frame, RunEnd end, PyObject *value) {
    stop_if_closed();
    if (recorder_state == RECORDER_SUPPOSING)
        watch_supposed_exit(end, value);
    uint32_t position = this_thread.run;
    if ((recorder_state != RECORDER_RECORDING && recorder_state != RECORDER_REPLAYING) ||
        recording->runs[position].code != code.number)
        return;
    Run *run = &recording->runs[position];
    if (end == RUN_YIELDED)
        *table_slot(&suspended, frame) = recorder_frame_of(position);
    if (recorder_state == RECORDER_RECORDING) {
        finish_run(run, end, value);
    } else {
        check_end(run, end, value);
        watch_left(position, end, value);
        atomic_store_explicit(&recording->desk.answer.current_run, run->within, memory_order_relaxed);
    }
    this_thread.run = run->within;
}
