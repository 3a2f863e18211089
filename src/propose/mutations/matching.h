/* matching.h: whether code has the form of a pattern. */
#pragma once

#include "propose/mutations/writing.h"

/* From 0 to 1: how well what is in the pattern's holes suits their letters (see Pattern). It fills those of `holes`. */
double match_pattern(const Spot *spot, const Node *node, const char *pattern, const char *letters,
                     Term holes[MOST_HOLES]);
