/* prose.h: cutting and fencing the texts that go to a model and come back. */
#pragma once

#include "base/str.h"

/* A code block that nothing in `code` can close. */
void add_fenced(Buf *out, const char *language, Str code);
/* Cut at the end of a line if it can be, with a mark. */
const char *clipped(Arena *arena, const char *text, size_t most_bytes);
/* A reply's first sentences, on one line and without any code block; NULL if nothing is left. */
const char *opening_prose(Arena *arena, Str reply);
