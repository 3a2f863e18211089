/* hook.h: what happens each time that an exception arrives in a frame.
 * The program's code is never rewritten. The interpreter reports the exception while the frame's
 * stack is still whole; nearly all are dismissed here, and the rest go to the Python side. */
#pragma once

#include <Python.h>
#include <stdbool.h>

/* An order to abandon a frame's own code, skipping its handlers, and to go on at `offset` in `code`
 * with `error` as the only value on the stack. Owns its references. */
typedef struct {
    PyObject *error, *code;
    int offset;
} Diversion;

typedef enum {
    HOOK_GO_ON,
    HOOK_REPLACE, /* the error that is now set goes on in place of the first */
    HOOK_DIVERT   /* the same, and the caller must carry out the diversion */
} HookAction;

extern PyMethodDef hook_methods[];

/* `load` imports the Python side, when it is first needed. Adds Handover and `watched` to the module. */
bool hook_init(PyObject *module, PyObject *load);

HookAction hook_exception(PyObject *frame, PyObject *error, PyObject *traceback, Diversion *diversion);

/* Sets an error without making it the context of another. `traceback` may be None. */
void hook_raise(PyObject *error, PyObject *traceback);
