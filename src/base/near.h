/* near.h: which name a mistyped one was meant to be. */
#pragma once

#include "base/str.h"

/* The slips (a letter added, lost, changed, or swapped with the next) between two names, ignoring case;
 * -1 if they are too far apart for one to be a mistyping of the other. */
int near_distance(Str typed, Str known);

/* The nearest of `names`, else one that begins with `typed`, else NULL. */
const char *near_name(const char *typed, const Strings *names);
