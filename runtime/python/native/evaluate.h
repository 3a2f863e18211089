/* evaluate.h: diverting and starting frames before 3.11, by wrapping the function that evaluates them.
 * A frame carries its orders in its f_trace field, as a tuple, which no real tracer can be. */
#pragma once

#include "hook.h"

bool evaluate_start(void);

/* The frame ends with no handler run, and is then evaluated again. Takes the diversion's references. */
void evaluate_divert(PyObject *frame, const Diversion *diversion);

bool evaluate_is_diverted(PyObject *frame);

/* Runs `code` in a new frame that launch_enter fills, or gives a generator that will. */
PyObject *evaluate_launch(PyObject *code, PyObject *globals, PyObject *locals, bool as_generator);
