/* thought.h: patches from a language model: one direct request, then a tree of thought, then feedback. */
#pragma once

#include "parts/parts.h"

extern const Generator generator_model;
