/* worker.h: the processes behind one station. Most patches are swapped into the warm one. A patch that changes what
 * loading does gets a process of its own. */
#pragma once

#include "lang/remote.h"

/* What the survey found, for all the workers. */
typedef struct {
    const char *swipl; /* NULL if there is none */
    Indexes steps;     /* the inferences that each test took; 0 if it did not end */
} Shared;

typedef struct {
    Remote warm, fresh;
    Shared *shared;
    Arena held;              /* for `restarted`, until the next load */
    const Patch **restarted; /* for each variant, its patch if it needs the fresh process; otherwise NULL */
    size_t variants;
    size_t fresh_variant; /* the one that the fresh process has, or UNPATCHED */
    bool is_fresh_ready;
} Worker;

/* Where a variant runs, and its number there. */
typedef struct {
    Remote *remote; /* NULL if its program cannot be loaded */
    size_t variant;
} Host;

bool worker_open(Arena *arena, const Bench *bench, void **out, Error *err);
bool worker_revive(Worker *worker, Error *err);
void worker_close(void *self);
bool worker_load(void *self, Arena *arena, const Patch *const *patches, size_t count, Loading *out, Error *err);
bool worker_needs_restart(const Worker *worker, size_t variant);
bool worker_host(Worker *worker, size_t variant, Host *out, Error *err);
/* For a request that is sent now. Only a worker that is wedged outside its own limits misses it. */
int64_t worker_deadline(const Worker *worker);
