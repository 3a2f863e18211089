/* Only what the templates for failing tests use: a C program raises no exceptions. */
#include "lang/braces.h"
#include "lang/c/c.h"

static const NamedKind converters[] = {
    {"strlen", VALUE_INT},   {"strcmp", VALUE_INT},   {"strncmp", VALUE_INT},  {"memcmp", VALUE_INT},
    {"abs", VALUE_INT},      {"atoi", VALUE_INT},     {"getchar", VALUE_INT},  {"scanf", VALUE_INT},
    {"toupper", VALUE_CHAR}, {"tolower", VALUE_CHAR}, {"fabs", VALUE_FLOAT},   {"sqrt", VALUE_FLOAT},
    {"pow", VALUE_FLOAT},    {"floor", VALUE_FLOAT},  {"ceil", VALUE_FLOAT},   {"round", VALUE_FLOAT},
    {"isdigit", VALUE_BOOL}, {"isalpha", VALUE_BOOL}, {"isspace", VALUE_BOOL}, {"isalnum", VALUE_BOOL},
    {"isupper", VALUE_BOOL}, {"islower", VALUE_BOOL}, {"malloc", VALUE_NONE},  {"calloc", VALUE_NONE},
    {"realloc", VALUE_NONE}, {"strchr", VALUE_STR},   {"strstr", VALUE_STR},   {"strdup", VALUE_STR},
    {"fgets", VALUE_STR},    {NULL, VALUE_OBJECT},
};

const Spelling c_spelling = {
    .forms = {BRACED_FORMS},
    .empty = {[VALUE_NONE] = "NULL", [VALUE_INT] = "0", [VALUE_CHAR] = "'\\0'"},
    .and_operator = "&&",
    .or_operator = "||",
    .converters = converters,
    .builtins = (const char *const[]){"NULL", "EOF", "stdin", "stdout", "stderr", "errno", NULL},
    .modules = (const char *const[]){NULL},
};
