/* scratch.h: a private folder under $TMPDIR. Those that a killed darn left behind are removed on the way. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *path;
    int lock;
} Scratch;

bool scratch_make(Arena *arena, Scratch *out, Error *err);
void scratch_remove(Scratch *scratch);
bool scratch_is_one(const char *path);
