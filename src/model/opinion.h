/* opinion.h: the model as a second opinion on patches that passed. */
#pragma once

#include "parts/parts.h"

/* One call. It marks as disfavoured the rivals that the model does not put first. */
void opinion_seek(const Task *task, const Suspects *suspects, const Trials *rivals);
