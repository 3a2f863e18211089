/* tracer.h: watching exceptions before 3.12.
 * These interpreters report an exception whenever a thread has a trace function, but slow down only
 * when its `use_tracing` flag is set too. So darn sets the function and keeps the flag clear. A
 * tracer of the program's own takes the function's place, and that thread is unprotected meanwhile. */
#pragma once

#include "internals.h"
#include "layout.h"

extern PyMethodDef tracer_methods[];

bool tracer_start(void);

int tracer_event(PyObject *object, PyObject *frame, int event, PyObject *argument);

/* Inline because before 3.11 it runs at every call. */
static inline void tracer_arm(PyThreadState *thread) {
    TraceFunction *function = &FIELD(TraceFunction, thread, layout->trace_function);
    if (!*function)
        *function = tracer_event;
}

/* Clears the flag that a diversion in 3.11 leaves set. */
void tracer_settle(void);
