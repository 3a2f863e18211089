/* listing.h: the files of a project that its ignore rules leave. */
#pragma once

#include "base/error.h"

/* Sorted, and named from the root. Environments are left out, and no symbolic link is followed. */
bool listing_of(Arena *arena, const char *root, Strings *notes, Strings *out, Error *err);
