/* usage.h: a name that nothing reads is a sign of a fault, before a patch or after it. */
#pragma once

#include "propose/mutations/spot.h"

/* What a patch's prior is multiplied by: more than 1 if it reads such a name, and less if it leaves one behind. */
double usage_gain(const Spot *spot, const Edit *edits, size_t count);
