/* arena.h: memory that is freed all at once. A zeroed Arena is empty and ready for use.
 * Running out of memory ends the process, so callers never check. */
#pragma once

#include <stddef.h>

typedef struct ArenaBlock ArenaBlock;
typedef struct {
    ArenaBlock *newest;
} Arena;

/* Zeroed room for `count` items, aligned for any type. Never NULL. */
void *arena_alloc(Arena *arena, size_t count, size_t size);
void arena_release(Arena *arena);
/* Takes over all that `other` holds, and leaves it empty. */
void arena_adopt(Arena *arena, Arena *other);

#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc((arena), (count), sizeof(Type)))
