/* breakpoint.h: the calls of a function that meet a condition. Calls are tried in batches, and each only once. */
#pragma once

#include "trace/tracing.h"

typedef struct {
    const char *text; /* as it was asked for */
    Routines routines;
    const char *condition;   /* or NULL */
    unsigned char *verdicts; /* for each run */
    uint32_t batch_size;
    uint32_t tried, failed; /* calls, and those on which the condition raised */
    const char *first_failure;
    uint32_t first_gap; /* the start of a batch that was not finished; or 0 */
} Breakpoint;
typedef LIST(Breakpoint *) Breakpoints;

/* From `FUNCTION [if CONDITION]`. It lives in `arena`. */
bool breakpoint_read(Arena *arena, const Frames *frames, Str text, Breakpoint **out, Error *err);
/* The nearest that it stops at from `from` towards `to`, which is left out; or 0. */
uint32_t breakpoint_next(const Inquiry *inquiry, Breakpoint *breakpoint, uint32_t from, uint32_t to);
/* False if its condition has raised on every call that was tried. If on some, that is noted. */
bool breakpoint_check(const Inquiry *inquiry, const Breakpoint *breakpoint, Error *err);
