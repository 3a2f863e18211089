/* lesson.h: the model's explanation of a mistake, for a learner who is not to be given the fix. */
#pragma once

#include "parts/parts.h"

/* NULL if it has none, or if it quotes what the repair adds. */
const char *lesson_on(const Task *task, const Suspects *suspects, const Patch *repair);
