/* layout.h: where each CPython keeps the private fields that darn reads and writes.
 * All that differs by version is a row of data here. The Python side tests a row in a fork
 * before it first writes to a frame of the real process. */
#pragma once

#include <Python.h>
#include <stdbool.h>
#include <stdint.h>

/* How an interpreter reports an exception, and how a frame is made to run other code. */
typedef enum {
    FAMILY_BLOCKS,   /* 3.8 to 3.10: frames are objects with a block stack */
    FAMILY_TRACED,   /* 3.11: exception tables, and only a trace function to watch with */
    FAMILY_MONITORED /* 3.12 and later: sys.monitoring */
} Family;

/* Byte offsets. A field that a version lacks, or that darn does not need there, is left out. */
typedef struct {
    int minor;
    Family family;
    bool tagged_slots; /* a slot's low two bits say what it holds */

    /* In a frame's data: the frame object itself before 3.11, a separate record since. */
    int code, locals, slots, instruction;
    int stack_base, stack_top, stack_depth, state, block_count, blocks;

    /* In the frame object. */
    int data, trace, trace_lines;

    /* In the thread state. */
    int trace_function, profile_function, c_frame;

    /* In a code object. */
    int exception_table, file_name;

    /* In a C frame, and in a type. */
    int current_frame, basic_size;
} Layout;

extern const Layout *layout;

/* False, with a Python error set, if this interpreter has no row. */
bool layout_select(int minor);

#define FIELD(type, base, offset) (*(type *)((char *)(base) + (offset)))

static inline void *layout_frame_data(PyObject *frame) {
    return layout->family == FAMILY_BLOCKS ? (void *)frame : FIELD(void *, frame, layout->data);
}

/* Borrowed. */
static inline PyObject *layout_frame_code(PyObject *frame) {
    uintptr_t tagged = FIELD(uintptr_t, layout_frame_data(frame), layout->code);
    return (PyObject *)(tagged & ~(uintptr_t)1);
}

/* Where a code object's instructions begin, in 3.11 and later. NULL with an error set on failure. */
char *layout_instructions(PyObject *code);
