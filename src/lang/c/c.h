/* c.h: the C back end. */
#pragma once

#include "parts/language.h"

extern const Language lang_c;

/* Its pieces, a file each. */
extern const Grammar c_grammar;
extern const Spelling c_spelling;
extern const Idioms c_idioms;
extern const Runner c_runner;
bool c_example(Arena *arena, const TestPlan *plan, const CodeBlocks *blocks, bool is_test, Example *out);
Str c_disguise_macros(Arena *arena, Str source);
Strings c_strict_environment(Arena *arena, const TestPlan *plan);
const char *c_next_complaint(Arena *arena, Str *output);

/* The variables that load darn's library, and that have it add `flags` to each compiler's. */
Strings c_preloading(Arena *arena, const TestPlan *plan, const char *flags);
