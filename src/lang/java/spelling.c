/* Only what the templates for failing tests use. The compiler says what a call gives. */
#include "lang/braces.h"
#include "lang/java/java.h"

const Spelling java_spelling = {
    .forms = {BRACED_FORMS, [FORM_THROW] = {.pattern = "throw new $1();"}},
    .empty = {[VALUE_NONE] = "null", [VALUE_BOOL] = "false", [VALUE_INT] = "0", [VALUE_STR] = "\"\""},
    .true_value = "true",
    .own_object = "this",
    .and_operator = "&&",
    .or_operator = "||",
    .converters = (const NamedKind[]){{"size", VALUE_INT}, {"length", VALUE_INT}, {NULL, VALUE_OBJECT}},
    .builtins = (const char *const[]){"true", "false", "null", NULL},
    .modules = (const char *const[]){"Math", "System", "String", "Integer", "Long", "Double", "Float", "Character",
                                     "Boolean", NULL},
};
