/* diagnostics.h: suspects the lines that a compiler or a reader refused. */
#pragma once

#include "parts/parts.h"

extern const Locator locator_diagnostics;
