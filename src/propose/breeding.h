/* breeding.h: patches of several edits, made of those that were judged. */
#pragma once

#include "parts/parts.h"

/* Start one with its first two fields. */
typedef struct {
    Arena *arena;
    const char *only_family; /* whose edits alone are genes; or NULL */
    Map mated;               /* the pairs of trials that have had their child */
} Breeder;

/* Adds the children that are as promising as the round's floor, and that it has not proposed before. */
void breeding_propose(Breeder *breeder, const Round *round, Candidates *out);
