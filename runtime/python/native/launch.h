/* launch.h: starting a continuation, a new frame that begins in the middle of its code.
 * These are C functions so that no frame of darn's stays on the program's stack. */
#pragma once

#include <Python.h>
#include <stdbool.h>

extern PyMethodDef launch_methods[];

/* Has the Python side fill a continuation's frame. False if the frame must begin with the error that is set. */
bool launch_enter(PyObject *frame);
