/* weave.h: C source with probes in it, or with many patches at once, of which a number chooses one at run time. */
#pragma once

#include "parts/runner.h"

typedef LIST(Place) Places;

/* The file's text with a probe before each statement of its functions; `probes` gains their places. Empty if it gets
 * none. `prelude` goes first. */
Str weave_probes(Arena *arena, const SourceFile *source, Str prelude, Places *probes);

/* Whether its edits are all within functions that parse. */
bool weave_can_take(const SourceFile *source, const FilePatch *part);
/* `parts[i]` is what variant i + 1 does to the file, or NULL. */
Str weave_variants(Arena *arena, const SourceFile *source, Str prelude, const FilePatch *const *parts, size_t count);
/* The variant that a compiler means by a line number; 0 for the original code. */
size_t weave_variant_at(long line);

/* A text with only the prelude added. */
Str weave_nothing(Arena *arena, Str text, Str prelude);
