/* reasoning.h: the lines that a model blames, when it is shown the failure and the code that the others suspect. */
#pragma once

#include "parts/parts.h"

extern const Locator locator_model;
