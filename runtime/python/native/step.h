/* step.h: diverting a frame in 3.11, in two steps.
 * This interpreter keeps its place in variables that no callback can reach, and reloads them only
 * after an opcode event. So the exception is first caught in the frame's own code, by lending that
 * code a table that catches everything, and the frame is changed at the event that follows. */
#pragma once

#include "hook.h"

/* Takes the diversion's references. */
void step_begin(PyObject *frame, PyObject *event_tuple, const Diversion *diversion);

bool step_is_pending(void);

/* Must see every trace event. True if this one belonged to a diversion. */
bool step_event(PyObject *frame, int event);
