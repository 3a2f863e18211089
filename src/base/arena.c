#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Under ASan every allocation is a block of its own, so that overruns are seen. */
#ifdef DARN_SANITIZE
enum { BLOCK_BYTES = 0, ALIGNMENT = 1 };
#else
enum { BLOCK_BYTES = 32 * 1024, ALIGNMENT = alignof(max_align_t) };
#endif

struct ArenaBlock {
    ArenaBlock *older;
    size_t used, capacity;
    alignas(max_align_t) char bytes[];
};

static _Noreturn void out_of_memory(void) {
    fputs("darn: out of memory\n", stderr);
    abort();
}

static void add_block(Arena *arena, size_t needed) {
    size_t capacity = needed > BLOCK_BYTES ? needed : BLOCK_BYTES;
    ArenaBlock *block = calloc(1, sizeof *block + capacity);
    if (!block)
        out_of_memory();
    block->older = arena->newest;
    block->capacity = capacity;
    arena->newest = block;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    if (size && count > SIZE_MAX / 2 / size)
        out_of_memory();
    size_t needed = (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->newest || arena->newest->capacity - arena->newest->used < needed)
        add_block(arena, needed);
    void *memory = arena->newest->bytes + arena->newest->used;
    arena->newest->used += needed;
    return memory;
}

void arena_release(Arena *arena) {
    while (arena->newest) {
        ArenaBlock *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
}

void arena_adopt(Arena *arena, Arena *other) {
    while (other->newest) {
        ArenaBlock *block = other->newest;
        other->newest = block->older;
        block->older = arena->newest;
        arena->newest = block;
    }
}
