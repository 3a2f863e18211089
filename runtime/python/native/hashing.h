/* hashing.h: a quick 64-bit mix, for table keys, digests and random numbers. */
#pragma once

#include <stdint.h>

static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
    hash = (hash * 0xD6E8FEB86659FD93U + value + 1) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 29);
}
