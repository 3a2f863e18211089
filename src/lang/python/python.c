#include "lang/python/python.h"

const Language lang_python = {
    .name = "python",
    .extensions = (const char *const[]){".py", NULL},
    .grammar = &python_grammar,
    .spelling = &python_spelling,
    .idioms = &python_idioms,
    .runner = &python_runner,
    .compiled_copies = "__pycache__/%s.*.pyc",
    .live = &python_live,
};
