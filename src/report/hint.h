/* hint.h: what `darn fix --hint` tells a learner, which is less than the patch. */
#pragma once

#include <jansson.h>

#include "suite/mending.h"

typedef enum { HINT_WHERE, HINT_WHY, HINT_FIX, HINT_COUNT } HintLevel;
extern const char *const hint_names[HINT_COUNT];

/* The repair's places; without one, the first suspects. */
void report_hint(Buf *page, const Mending *mending, HintLevel level);
/* How far the hint can be trusted. */
void report_hint_basis(Buf *page, const Mending *mending);
/* Its `places` and its `mistake`. */
json_t *report_json_hint(Arena *arena, const Mending *mending, HintLevel level);
/* As report_json_mended, with a hint in place of every patch. */
json_t *report_json_hinted(Arena *arena, const Mending *mending, HintLevel level);
