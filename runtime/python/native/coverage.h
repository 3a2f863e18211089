/* coverage.h: which steps of the project's code a call takes, and stopping a call that takes too many. */
#pragma once

#include <Python.h>
#include <stdbool.h>
#include <stdint.h>

/* `edits` maps the id of each patched code object to the set of its changed lines. Borrowed until the stop. */
void coverage_start(PyObject *edits);
void coverage_stop(void);

/* Steps are counted between these two. A call that passes the limit gets a KeyboardInterrupt at each further one. */
void coverage_begin_call(long step_limit);
long coverage_end_call(void);

/* Counts something other than a step, such as the way that a call ended. */
void coverage_note(uint64_t feature);

/* Since the last time that each was asked. */
bool coverage_has_grown(void);
bool coverage_reached_edit(void);

/* The distinct steps from one line to the next that patched code has taken. */
long coverage_branches(void);
