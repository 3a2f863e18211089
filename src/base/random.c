#include "base/random.h"

/* SplitMix64. */
size_t random_below(Random *random, size_t bound) {
    random->state += 0x9e3779b97f4a7c15U;
    uint64_t mixed = random->state;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111ebU;
    return (size_t)((mixed ^ (mixed >> 31)) % bound);
}

double random_fraction(Random *random) {
    const size_t steps = (size_t)1 << 53;
    return (double)random_below(random, steps) / (double)steps;
}

/* FNV-1a. */
uint64_t hash_more(uint64_t hash, Str bytes) {
    for (size_t i = 0; i < bytes.len; i++)
        hash = (hash ^ (unsigned char)bytes.data[i]) * 0x100000001b3U;
    return hash;
}
