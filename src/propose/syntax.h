/* syntax.h: patches for code that cannot be read or compiled: a token that is missing, stray or misspelt. */
#pragma once

#include "parts/parts.h"

/* For the first of the evidence's diagnostics. */
void syntax_propose(Arena *arena, const Task *task, Candidates *out);
