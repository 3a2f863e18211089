/* templates.h: proposes the small changes that usually fix a crash, a failing test or a syntax error. */
#pragma once

#include "parts/parts.h"

extern const Generator generator_templates;
