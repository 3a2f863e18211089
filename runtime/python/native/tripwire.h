/* tripwire.h: arming a thread of 3.11 only as an exception is raised in it.
 * A trace function slows every `await`, so a thread that awaits is better off without one. But the interpreter makes a
 * traceback just before it looks for that function. So tracebacks are given a size that takes them past the allocator
 * of small objects to the raw one, and a hook there arms the thread, unless it is in a library's code. */
#pragma once

#include <Python.h>
#include <stdbool.h>

/* Told of each end of an `await`. Whether the thread may go on disarmed. */
bool tripwire_takes_over(void);
/* Exceptions in this code's file need not arm a thread. */
void tripwire_ignore(PyObject *code);
