/* tasks.h: reports in SWE-bench's form, each with the commit that it is about. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *id, *repository, *commit;
    Str report;
} BenchTask;
typedef LIST(BenchTask) BenchTasks;

/* A line of JSON for each. False, with its number, at a line that is no task. */
bool tasks_read(Arena *arena, const char *path, BenchTasks *out, Error *err);

/* Checks a task's commit out under `scratch`, and gives the folder. Tasks of one repository share one, so that only
 * what differs is written and indexed. The clone is under `repos`, or is `own` if that is NULL; it is never changed. */
bool tasks_check_out(Arena *arena, const BenchTask *task, const char *repos, const char *own, const char *scratch,
                     const char **root, Error *err);
