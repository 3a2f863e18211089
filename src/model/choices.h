/* choices.h: numbers in a reply. */
#pragma once

#include "base/str.h"

/* The score, from 0 to 10, that a reply gives each of `count` answers; -1 where it gives none. */
double *choices_scores(Arena *arena, const char *reply, size_t count);

/* The positions, from 0, that follow the last `label`, in order. False if it has no such line, or one that is neither
 * a list nor "none". */
bool choices_listed(Arena *arena, const char *reply, const char *label, size_t count, Indexes *out);
/* The same for an order of things with these names. A model may write the names in place of the numbers, or beside
 * them, and may leave out the label. Empty if it gives neither. */
Indexes choices_ordered(Arena *arena, const char *reply, const char *label, const Strings *names);
