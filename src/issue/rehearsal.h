/* rehearsal.h: what `darn run` suggests for an example's crash. It sees the values, and compares each patch with the
 * old code on other inputs, which one failing test cannot. */
#pragma once

#include "parts/parts.h"

/* `plan` runs the example. None if the language has no live repair, or if that fails. */
Candidates rehearsal_suggestions(Arena *arena, const TestPlan *plan, const Language *language, int64_t budget_ms);
