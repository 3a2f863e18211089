/* compare.h: which lines differ between two texts. */
#pragma once

#include "source/edit.h"

/* Lines `old` of one text became lines `new` of the other. The spans count lines from 0. */
typedef struct {
    Span old, new;
} Change;
typedef LIST(Change) Changes;

/* In order, with at least one common line between each change and the next. */
Changes compare_lines(Arena *arena, const StrList *old, const StrList *new);
