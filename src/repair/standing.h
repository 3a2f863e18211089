/* standing.h: how far to trust a patch that passes the tests. */
#pragma once

#include "parts/trial.h"

/* Its prior, less for what it did on generated inputs. */
double standing_weight(const Trial *trial);
/* The weight of "the real fix is none of these, and they pass by chance", by how many tests fail. */
double standing_of_chance(size_t failing);

/* Sorts by weight alone. */
void standing_sort(Trials *trials);
/* Sets the score and the level of each, and sorts them, best first. */
void standing_rank(Trials *trials);
