/* given.h: proposes the user's own diffs. */
#pragma once

#include "parts/parts.h"

extern const Generator generator_given;
