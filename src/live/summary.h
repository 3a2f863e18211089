/* summary.h: the patches that a run went on with, for its end. */
#pragma once

#include "live/settings.h"
#include "store/calls.h"

typedef struct {
    Record record;
    long times; /* in this run */
    Calls calls;
} HealSummary;

typedef struct {
    LIST(HealSummary) heals;
    long pid; /* the one process that it is about, or 0 for the whole run */
} Summary;

/* What the process `pid` has to tell as it ends: the whole run if it is the run's first, and else its own part. */
bool summary_gather(Arena *arena, const Settings *settings, long pid, Summary *out, Error *err);
