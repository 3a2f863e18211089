#include "coverage.h"

#include "hashing.h"
#include "internals.h"
#include "layout.h"
#include "project.h"

#include <string.h>

enum { MAP_SIZE = 1 << 16, TRACE_LINE = 2, MOST_COUNTED = 4 };

/* For each step, a bit for each number of times that one call has taken it. */
static unsigned char seen[MAP_SIZE];
static struct {
    unsigned call;
    unsigned char count;
} taken[MAP_SIZE];

static PyObject *edits_by_code;
static unsigned call_number;
static long steps, most_steps, branch_count;
static bool is_in_call, has_grown, reached_edit;
static uint64_t previous_place;

/* Most events are in the code of the one before. */
static struct {
    PyObject *code, *edited_lines;
    bool is_own;
} last;

static bool note(uint64_t feature) {
    size_t i = feature % MAP_SIZE;
    if (taken[i].call != call_number) {
        taken[i].call = call_number;
        taken[i].count = 0;
    }
    if (taken[i].count == MOST_COUNTED)
        return false;
    bool is_first = seen[i] == 0;
    unsigned char bit = (unsigned char)(1U << taken[i].count++);
    has_grown = has_grown || !(seen[i] & bit);
    seen[i] |= bit;
    return is_first;
}

void coverage_note(uint64_t feature) {
    note(hash_mix(0, feature));
}

static void look_up(PyObject *code) {
    PyObject *id = PyLong_FromVoidPtr(code);
    last.code = code;
    last.is_own = project_owns(code);
    last.edited_lines = PyDict_GetItem(edits_by_code, id);
    Py_DecRef(id);
}

static int on_event(PyObject *Py_UNUSED(object), PyObject *frame, int event, PyObject *Py_UNUSED(argument)) {
    if (!is_in_call || event != TRACE_LINE)
        return 0;
    if (++steps > most_steps) {
        PyErr_SetNone(PyExc_KeyboardInterrupt);
        return -1;
    }
    if (layout_frame_code(frame) != last.code)
        look_up(layout_frame_code(frame));
    if (!last.is_own)
        return 0;
    int line = PyFrame_GetLineNumber((PyFrameObject *)frame);
    uint64_t place = hash_mix((uintptr_t)last.code, (uint64_t)line);
    bool is_new = note(hash_mix(previous_place, place));
    previous_place = place;
    if (last.edited_lines) {
        PyObject *number = PyLong_FromLong(line);
        branch_count += is_new;
        reached_edit = reached_edit || PySet_Contains(last.edited_lines, number) == 1;
        Py_DecRef(number);
    }
    return 0;
}

void coverage_start(PyObject *edits) {
    memset(seen, 0, sizeof seen);
    edits_by_code = edits;
    last.code = NULL;
    branch_count = 0;
    PyEval_SetTrace(on_event, NULL);
}

void coverage_stop(void) {
    PyEval_SetTrace(NULL, NULL);
}

void coverage_begin_call(long step_limit) {
    call_number++;
    steps = 0;
    most_steps = step_limit;
    previous_place = 0;
    is_in_call = true;
}

long coverage_end_call(void) {
    is_in_call = false;
    return steps;
}

static bool take(bool *flag) {
    bool value = *flag;
    *flag = false;
    return value;
}

bool coverage_has_grown(void) {
    return take(&has_grown);
}

bool coverage_reached_edit(void) {
    return take(&reached_edit);
}

long coverage_branches(void) {
    return branch_count;
}
