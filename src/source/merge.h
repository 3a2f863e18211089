/* merge.h: two sets of changes to one text, combined line by line. */
#pragma once

#include "base/error.h"
#include "source/edit.h"

/* The runs of whole lines that turn `base` into `changed`, whose bytes they borrow. */
Edits merge_line_edits(Arena *arena, Str base, Str changed);

/* Gives `ours` with the changes from `base` to `theirs` made in it too. A change that both have is made once.
 * Fails, naming the line of `ours`, where they changed the same lines differently. */
bool merge_texts(Arena *arena, Str base, Str ours, Str theirs, Str *out, Error *err);
