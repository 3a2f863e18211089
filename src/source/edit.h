/* edit.h: changes to a text, as byte ranges and what replaces them. */
#pragma once

#include "base/str.h"

typedef struct {
    size_t start, end;
} Span;

typedef struct {
    Span span; /* empty for an insertion */
    Str text;
} Edit;
typedef LIST(Edit) Edits;

bool span_contains(Span outer, Span inner);
/* Without the blanks at either end. */
Span span_trimmed(Str text, Span span);

/* By their places. False if two overlap. */
bool edits_sort(Edits *edits);
/* The edits must lie within `source`, in order, without overlapping. */
Str edits_apply(Arena *arena, Str source, const Edits *edits);

/* The smallest single edit that turns `before` into `after`, whose bytes it borrows. It splits no UTF-8 character. */
Edit edit_between(Str before, Str after);
