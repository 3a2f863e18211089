/* inputs.h: new inputs for a program, made from those of its cases. */
#pragma once

#include "suite/cases.h"

/* Up to `count`, all different. A number stays a number, and words are added or dropped only where the cases
 * themselves differ in length, so that most are inputs that the program should take. */
StrList inputs_like(Arena *arena, const Cases *cases, size_t count, uint64_t seed);
