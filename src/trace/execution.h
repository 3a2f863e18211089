/* execution.h: what would happen if a statement were run in a frame. It is run in a sandboxed fork of a replay. */
#pragma once

#include "trace/tracing.h"

typedef struct {
    uint32_t frame;
    long line;  /* it is run just before this; 0 for the frame's end */
    long visit; /* to that line: from 1, or from -1 for the last */
    Str statement;
} Supposition;

/* The result is a new reference. */
bool execution_run(const Inquiry *inquiry, const Supposition *supposition, json_t **out, Error *err);
