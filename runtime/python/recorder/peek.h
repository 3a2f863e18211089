/* peek.h: looking at a replay's values. It is done by darn_trace/ in a fork, so that a `repr` which changes
 * something, hangs or crashes does not reach the replay. */
#pragma once

#include "recorder.h"

extern PyMethodDef peek_methods[];

/* How much of the current frame to describe. peeks.py has the same values. */
typedef enum { PEEK_SUBJECT, PEEK_ARGUMENTS, PEEK_ALL } PeekDepth;

/* `subject` is what was returned, yielded or raised; or NULL. */
void peek_at(uint32_t label, StepKind kind, PeekDepth depth, PyObject *subject);
/* Runs the order's statement. It returns only in the fork, and only if that should go on to see what follows. */
void peek_execute(bool is_at_the_end, PyObject *subject);
_Noreturn void peek_at_supposed_end(StepKind kind, PyObject *subject);

/* Calls a function of conditions.py in this very process, with the frame, a number and the subject. */
bool peek_in_place(const char *function, uint32_t number, PyObject *subject);
