/* spectrum.h: suspects what the failing tests run and the passing ones do not, by three formulas. */
#pragma once

#include "parts/parts.h"

extern const Locator locator_ochiai, locator_tarantula, locator_dstar;
