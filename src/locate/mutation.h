/* mutation.h: suspects the places where a change helps. Its mutants are the candidates that were tried as repairs. */
#pragma once

#include "parts/parts.h"

/* By the best mutant of a unit, and by the mean of them all. */
extern const Locator locator_metallaxis, locator_muse;
/* By the likeliest patch there that passes every test. */
extern const Locator locator_patches;
