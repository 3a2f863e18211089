/* locations.h: places in the source, as a person is told of them. */
#pragma once

#include "parts/parts.h"

typedef struct {
    const char *file, *element, *reason;
    long line;
    double score;
    const SourceFile *source;
} Location;
typedef LIST(Location) Locations;

/* In the suspects' order, and each line once. */
Locations locations_of_suspects(Shelf *shelf, const Language *language, const Suspects *suspects);
/* Unless its line is there already. */
void locations_add_once(Arena *arena, Locations *locations, Location location);
/* Adds the lines at which a patch's edits begin, but for those that `out` has. */
void locations_add_edited(Shelf *shelf, const Language *language, const Patch *patch, Locations *out);
