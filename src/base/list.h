/* list.h: growing arrays in an arena. A zeroed list is empty. A push may move the items. */
#pragma once

#include "base/arena.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define LIST(Type)                                                                                                     \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

/* `list` is a pointer, and is evaluated more than once. */
#define LIST_PUSH(arena, list, ...)                                                                                    \
    do {                                                                                                               \
        (list)->items = list_grow((arena), (list)->items, (list)->count, &(list)->capacity, sizeof *(list)->items);    \
        (list)->items[(list)->count] = (__VA_ARGS__);                                                                  \
        (list)->count++;                                                                                               \
    } while (0)

/* `compare` is as for qsort. */
#define LIST_SORT(list, compare) list_sort((list)->items, (list)->count, sizeof *(list)->items, (compare))

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, for sorting by a number from least to greatest. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

typedef LIST(const char *) Strings;
typedef LIST(size_t) Indexes;

void list_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

/* The items, moved if need be so that one more fits. */
void *list_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t size);
