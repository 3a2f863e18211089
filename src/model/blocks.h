/* blocks.h: the code in a reply, apart from its prose. What a cut has left unclosed is passed over. */
#pragma once

#include "parts/language.h"

/* Its lines have no line ends. */
typedef struct {
    const char *file; /* as the reply named it last; or NULL */
    StrList search, replace;
} Replacement;

typedef struct {
    LIST(Replacement) replacements; /* from search-and-replace blocks, and from the hunks of diffs */
    StrList listings;               /* the other code blocks */
} Blocks;

Blocks blocks_read(Arena *arena, const Language *language, Str reply);
