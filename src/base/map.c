/* A trie on the key's hash, two bits a level. It never rehashes, which suits an arena. */
#include "base/map.h"

#include <stdint.h>

struct MapEntry {
    MapEntry *below[4];
    Str key;
    void *value;
};

static uint64_t fnv1a(Str key) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < key.len; i++)
        hash = (hash ^ (unsigned char)key.data[i]) * 0x100000001b3U;
    return hash;
}

void **map_slot(Arena *arena, Map *map, Str key) {
    MapEntry **entry = &map->root;
    for (uint64_t hash = fnv1a(key); *entry; hash >>= 2) {
        if (str_equal((*entry)->key, key))
            return &(*entry)->value;
        entry = &(*entry)->below[hash % 4];
    }
    *entry = ARENA_NEW(arena, MapEntry, 1);
    (*entry)->key = key;
    return &(*entry)->value;
}
