#include "lang/python/python.h"

const Language lang_python = {
    .name = "python",
    .grammar = &python_grammar,
    .spelling = &python_spelling,
    .live = &python_live,
};
