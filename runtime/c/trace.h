/* trace.h: a log of which probes were hit before each line of output, which tells one program's tests apart. */
#pragma once

#include "shared.h"

/* Logs this program's start, and takes over stdout and stderr. */
void trace_begin(DarnState *shared, const char *post, char **arguments);
