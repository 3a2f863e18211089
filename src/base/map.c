/* A trie on the key's hash, two bits a level. It never rehashes, which suits an arena. */
#include "base/map.h"

#include "base/random.h"

struct MapEntry {
    MapEntry *below[4];
    Str key;
    void *value;
};

void **map_slot(Arena *arena, Map *map, Str key) {
    MapEntry **entry = &map->root;
    for (uint64_t hash = hash_more(HASH_START, key); *entry; hash >>= 2) {
        if (str_equal((*entry)->key, key))
            return &(*entry)->value;
        entry = &(*entry)->below[hash % 4];
    }
    *entry = ARENA_NEW(arena, MapEntry, 1);
    (*entry)->key = key;
    return &(*entry)->value;
}

void *map_find(const Map *map, Str key) {
    const MapEntry *entry = map->root;
    for (uint64_t hash = hash_more(HASH_START, key); entry && !str_equal(entry->key, key); hash >>= 2)
        entry = entry->below[hash % 4];
    return entry ? entry->value : NULL;
}
