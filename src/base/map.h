/* map.h: a table from byte strings to pointers, in an arena. A zeroed Map is empty. */
#pragma once

#include "base/str.h"

typedef struct MapEntry MapEntry;
typedef struct {
    MapEntry *root;
} Map;

/* Where the value of `key` is kept; it holds NULL for a new key. The map borrows the key's bytes. */
void **map_slot(Arena *arena, Map *map, Str key);
/* NULL for a key that it lacks. */
void *map_find(const Map *map, Str key);
