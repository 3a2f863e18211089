/* events.h: hearing of calls from the interpreter: by sys.monitoring from 3.12, and by a profile function before. */
#pragma once

#include "recorder.h"

extern PyMethodDef events_methods[];

/* In a replay, for this thread and from now on. The first is for one code, and includes the second. */
void events_hear_lines(uint32_t code);
void events_hear_exceptions(void);
/* Whether a frame's end comes with the exception that caused it. */
bool events_tell_what_unwinds(void);
