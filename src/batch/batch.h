/* batch.h: judging those of a roll that have no result yet. */
#pragma once

#include "batch/roll.h"

typedef struct {
    const Roll *roll;
    const Terms *terms;
    Shard shard;
    size_t crew_size;
    ResultFile *results;
    Listener listener;
} Batching;

/* How many of the shard still lack a result. */
size_t batch_count_left(const Batching *batching);
/* An interrupt ends it early, and is no failure. */
bool batch_judge(Arena *arena, const Batching *batching, Error *err);
