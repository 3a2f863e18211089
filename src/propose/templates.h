/* templates.h: proposes the small changes that usually fix a kind of crash. docs/templates.md lists them. */
#pragma once

#include "parts/parts.h"

extern const Generator generator_templates;
