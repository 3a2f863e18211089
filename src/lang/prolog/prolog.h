/* prolog.h: SWI-Prolog. Its reader and its worker are in runtime/prolog/. */
#pragma once

#include "parts/language.h"

extern const Language lang_prolog;

/* The rest is for the files of this folder. */
extern const Idioms prolog_idioms;
extern const Runner prolog_runner;
bool prolog_example(Arena *arena, const TestPlan *plan, const CodeBlocks *blocks, bool is_test, Example *out);

const Grammar *prolog_open_grammar(Arena *arena, const TestPlan *plan);
long prolog_count_tests(const TestPlan *plan, Str output);

bool prolog_is_command(const char *const *command);
/* The swipl that the command names, or else the one on PATH; NULL if there is none. */
const char *prolog_interpreter(Arena *arena, const TestPlan *plan);
