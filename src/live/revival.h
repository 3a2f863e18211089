/* revival.h: a suspended program, brought back as a child of this process and held again. */
#pragma once

#include "store/store.h"

#include <sys/types.h>

typedef struct {
    const char *folder;
    pid_t program; /* 0 if it had never been written to disk, and is where it was */
} Revival;

/* On failure the image stays as it is. */
bool revival_begin(Arena *arena, Store *store, const Record *record, Revival *out, Error *err);
/* For a program that has not gone on, so that its image still serves: ends it again. */
void revival_undo(Arena *arena, Store *store, const Record *record, const Revival *revival);
