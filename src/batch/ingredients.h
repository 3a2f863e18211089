/* ingredients.h: the passing submissions that the failing ones may borrow from. They are the first in an order that
 * depends only on their files, so every shard, and a batch that is resumed, finds the same. */
#pragma once

#include "batch/roll.h"

/* Lays them out below `folder`, and gives the place; NULL if none passes. */
bool ingredients_gather(Arena *arena, const Roll *roll, const Terms *terms, size_t crew_size, const char *folder,
                        const char **out, Error *err);
