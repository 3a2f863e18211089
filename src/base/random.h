/* random.h: repeatable pseudo-random numbers, and a hash. Neither is fit for secrets. */
#pragma once

#include "base/str.h"

#include <stdint.h>

/* Start one as `Random random = {seed}`. */
typedef struct {
    uint64_t state;
} Random;

/* `bound` must not be 0. */
size_t random_below(Random *random, size_t bound);

/* From 0 up to, but not, 1. */
double random_fraction(Random *random);

#define HASH_START 0xcbf29ce484222325U
uint64_t hash_more(uint64_t hash, Str bytes);
