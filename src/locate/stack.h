/* stack.h: suspects the places on the stack, the innermost most. */
#pragma once

#include "parts/parts.h"

extern const Locator locator_stack;
