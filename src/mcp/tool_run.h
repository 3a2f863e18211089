/* tool_run.h: one call of a tool, as a child process, so that the server can go on listening. */
#pragma once

#include "mcp/tools.h"

#include <sys/types.h>

/* Zeroed when nothing runs. */
typedef struct {
    pid_t pid;
    int output, errors;
} ToolRun;

bool tool_run_start(const ToolCall *call, ToolRun *out, Error *err);
/* False if it is still running, unless it is waited for. `text` is what it printed, with its middle cut out if that is
 * more than `most_bytes`. */
bool tool_run_finish(Arena *arena, ToolRun *run, bool waits, size_t most_bytes, const char **text, bool *has_failed);
