/* watch.h: a replay carries out its order, and ends as soon as that is done. */
#pragma once

#include "recorder.h"

void watch_begin(void);
void watch_entered(uint32_t run);
void watch_left(uint32_t run, RunEnd end, PyObject *value);

/* These may be told of any code, in any state. */
bool watch_wants_lines(PyObject *code);
void watch_line(PyObject *code, uint32_t line);
void watch_raised(PyObject *code, PyObject *error);

/* In the fork that goes on after a statement of the user's. */
void watch_supposed_entry(void);
void watch_supposed_exit(RunEnd end, PyObject *value);
