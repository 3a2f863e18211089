/* calls.h: the later calls that took a patch. A healed program outlives its engine, so it appends them to a file in
 * the store by itself: see docs/protocol.md. */
#pragma once

#include "store/store.h"

typedef struct {
    bool is_counted; /* false if the runtime found no line to watch */
    bool is_partial; /* a process stopped counting, to bound the cost */
    long count;
    Strings lines;   /* those that are watched, as FILE:LINE */
    Strings samples; /* the first few of the latest run that had any; untrusted */
} Calls;

/* Makes a record's file if need be, and gives its path; NULL if that fails. */
const char *calls_prepare(Store *store, int64_t id);
/* Those of one run, or of all if `run` is NULL; and of one process, or of all if `pid` is 0. */
Calls calls_read(Store *store, int64_t id, const char *run, long pid);
/* Removes the files of records that are gone. */
void calls_sweep(Store *store);
