#include "lang/c/c.h"

const Language lang_c = {
    .name = "c",
    .tools = {(const char *const[]){"cc", "-dumpversion", NULL}, "0", "GCC or Clang", "build-essential"},
    .extensions = (const char *const[]){".c", ".h", NULL},
    .grammar = &c_grammar,
    .spelling = &c_spelling,
    .idioms = &c_idioms,
    .runner = &c_runner,
};
