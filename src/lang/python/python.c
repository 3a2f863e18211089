#include "lang/python/python.h"

const Language lang_python = {
    .name = "python",
    .tools = {(const char *const[]){"python3", "--version", NULL}, "3.8", "CPython", "python3"},
    .extensions = (const char *const[]){".py", NULL},
    .grammar = &python_grammar,
    .spelling = &python_spelling,
    .idioms = &python_idioms,
    .runner = &python_runner,
    .example = python_example,
    .example_form = "a Python script that is run in the project's root and uses assert",
    .compiled_copies = "__pycache__/%s.*.pyc",
    .live = &python_live,
};
