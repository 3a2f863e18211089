#include "base/list.h"

#include <stdlib.h>
#include <string.h>

void list_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    if (count > 1)
        qsort(items, count, size, compare);
}

void *list_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t size) {
    if (count < *capacity)
        return items;
    *capacity = count ? count * 2 : 2;
    void *larger = arena_alloc(arena, *capacity, size);
    if (count)
        memcpy(larger, items, count * size);
    return larger;
}
