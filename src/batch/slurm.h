/* slurm.h: a batch as a job array. Each task judges a shard into a file of its own, and those are merged. */
#pragma once

#include "batch/batch.h"

typedef struct {
    Strings before, after; /* the words of a task's command, on either side of its --shard and --out */
    size_t shards, cores;  /* the latter for each task */
} Array;

/* Waits for the array, and cancels it at an interrupt. What its tasks had done is kept either way. */
bool slurm_judge(Arena *arena, const Batching *batching, const Array *array, Error *err);
/* Where the tasks' results and logs are until all is merged. */
const char *slurm_folder(Arena *arena, const char *out);
