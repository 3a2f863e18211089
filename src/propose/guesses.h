/* guesses.h: patches that a model wrote, and what it is told of them. */
#pragma once

#include "model/model.h"

/* With a prior that is too low for it to be sure alone, and with any alarm. */
Candidate guess_from_patch(Arena *arena, const Task *task, const Patch *patch);
bool guess_is_rejected(const Task *task, const Trial *trial);
const char *guess_reason_against(Arena *arena, const Task *task, const Judge *judge, const Trial *trial);
