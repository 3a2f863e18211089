/* merge.h: two sets of changes to one text, combined line by line. */
#pragma once

#include "base/error.h"

/* Gives `ours` with the changes from `base` to `theirs` made in it too. A change that both have is made once.
 * Fails, naming the line of `ours`, where they changed the same lines differently. */
bool merge_texts(Arena *arena, Str base, Str ours, Str theirs, Str *out, Error *err);
