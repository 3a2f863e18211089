/* progress.h: a line on stderr with the stage, a count and the time. It is redrawn on a terminal; elsewhere each stage
 * gets one plain line. */
#pragma once

#include "parts/listener.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t start_ms, budget_ms, drawn_ms;
    bool is_terminal;
    const char *stage; /* the last that was shown */
} ProgressLine;

/* `line` must outlive the listener. The budget is 0 if there is none. */
Listener progress_begin(ProgressLine *line, int64_t budget_ms);
void progress_end(const ProgressLine *line);
