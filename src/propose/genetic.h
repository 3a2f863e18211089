/* genetic.h: patches of several edits, bred from those that each help. */
#pragma once

#include "parts/parts.h"

extern const Generator generator_genetic;
