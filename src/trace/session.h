/* session.h: a recorded run, and where its reader is in it. docs/trace.md lists the commands and their answers. */
#pragma once

#include "trace/breakpoint.h"

typedef struct {
    Traced traced;
    const char *command;
    uint32_t current; /* a frame */
    Breakpoints breakpoints;
    Map stories; /* as JSON texts */
} TraceSession;

typedef struct {
    const char *name, *usage, *summary;
    /* False for a mistake in the command. Finding nothing is an answer. */
    bool (*answer)(TraceSession *session, const Inquiry *inquiry, Str operands, Error *err);
} TraceCommand;
/* It ends with a zeroed row. */
extern const TraceCommand trace_commands[];

/* It lives in `arena`. Close it even if this fails. */
bool trace_open(Arena *arena, const CapturePlan *plan, TraceSession *out, Error *err);
void trace_close(TraceSession *session);

/* A new reference. It has "error" after a mistake, and otherwise "found" and "notes". `most_bytes` is only a guide to
 * how much is worth replaying. */
json_t *trace_answer(TraceSession *session, Str line, size_t most_bytes);
json_t *trace_refusal(const Error *err);
/* NULL, with the error set, if there is none of that name. */
const TraceCommand *trace_find_command(Arena *arena, Str name, Error *err);
