/* braces.h: what C and Java spell alike. */
#pragma once

#include "parts/idioms.h"

extern const Sign braced_signs[];
extern const Pattern braced_rewrites[];

/* For a Spelling's forms. */
#define BRACED_FORMS                                                                                                   \
    [FORM_AND] = {.pattern = "$1 && $2"}, [FORM_OR] = {.pattern = "$1 || $2"}, [FORM_NOT] = {.pattern = "!$1"},        \
    [FORM_RETURN] = {.pattern = "return $1;"}, [FORM_RETURN_NOTHING] = {.pattern = "return;"},                         \
    [FORM_CONTINUE] = {.pattern = "continue;"}, [FORM_BREAK] = {.pattern = "break;"},                                  \
    [FORM_NOTHING] = {.pattern = "{}"}, [FORM_ASSIGN] = {.pattern = "$1 = $2;"},                                       \
    [FORM_STATEMENT] = {.pattern = "$1;"}, [FORM_IF] = {.pattern = "if ($1)\n\t$2"},                                   \
    [FORM_ELSE] = {.pattern = "\nelse\n\t$1"}, [FORM_BLOCK] = {.pattern = "{\n\t$1\n}"}
