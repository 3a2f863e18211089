/* trace_flags.h: the flags of `darn trace` and `darn mcp`, for the table in flags.c. */
#pragma once

#include "cli/flags.h"

TraceOptions trace_flags_default(void);

FlagSetter set_session, set_stdin, set_time_limit, set_idle, set_max_calls, set_max_bytes;
