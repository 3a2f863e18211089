/* python.h: the Python back end. */
#pragma once

#include "parts/language.h"

extern const Language lang_python;

/* Its pieces, a file each. */
extern const Grammar python_grammar;
extern const Spelling python_spelling;
extern const Idioms python_idioms;
extern const LiveSupport python_live;
extern const Runner python_runner;
bool python_example(Arena *arena, const TestPlan *plan, const CodeBlocks *blocks, bool is_test, Example *out);
/* Whether a command's first word, after any `env`, is a Python or a Python script. */
bool python_is_command(Arena *arena, const char *const *command);
/* PYTHONPATH with darn's way in first; NULL if it cannot be named there. */
const char *python_search_path(Arena *arena, const char *runtimes);
Fault python_classify(const Exception *exception);
const char *python_alarm(Arena *arena, const SourceFile *before, const SourceFile *after);
