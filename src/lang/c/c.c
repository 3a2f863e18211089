#include "lang/c/c.h"

const Language lang_c = {
    .name = "c",
    .tools = {(const char *const[]){"cc", "-dumpversion", NULL}, "0", "GCC or Clang", "build-essential"},
    .extensions = (const char *const[]){".c", ".h", NULL},
    .grammar = &c_grammar,
    .spelling = &c_spelling,
    .idioms = &c_idioms,
    .runner = &c_runner,
    .example = c_example,
    .example_form = "a C program that has a main function, includes the project's headers and uses assert",
};
