/* terms.h: expression synthesis. Each result's weight is its chance of being the one wanted, and none is below `least`.
 */
#pragma once

#include "propose/mutations/writing.h"

/* Those that need no building: see Spot. */
Terms terms_simple(const Spot *spot, Type wanted, double least);
/* Those, and the ones that the language's patterns build from them. */
Terms terms_like(const Spot *spot, Type wanted, double least);
Terms terms_tests(const Spot *spot, double least);

/* A pattern's `to`, with each way of filling the holes whose text is NULL in `holes`. Its prior is not counted. */
Terms terms_filling(const Spot *spot, const Pattern *pattern, const Term holes[MOST_HOLES], double least);
