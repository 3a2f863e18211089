/* crashes.h: the templates for an exception, which go by its kind and by the values that raised it.
 * docs/crash-templates.md lists them. */
#pragma once

#include "parts/parts.h"

bool crashes_propose(Arena *arena, const Task *task, const Suspects *suspects, Candidates *out, Error *err);
