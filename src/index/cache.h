/* cache.h: the index on disk. It is only ever a saving: one that is damaged, or of another format, counts as empty. */
#pragma once

#include "base/error.h"
#include "index/entry.h"

typedef LIST(Entry) Entries;

/* Their languages are not set. */
Entries cache_read(Arena *arena, const char *path);
bool cache_write(const char *path, const Entries *entries, Error *err);
