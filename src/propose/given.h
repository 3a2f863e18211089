/* given.h: proposes the user's own diffs. */
#pragma once

#include "parts/parts.h"

extern const Generator generator_given;

/* The diff as it is now, as a patch on the files on disk. */
bool given_load(Arena *arena, const Project *project, const GivenDiff *given, Patch *out, Error *err);
