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

/* Runs of rows for the tables of expressions and of statements, whose order breaks ties. */
// clang-format off
#define BRACED_NEIGHBOURS \
    {NULL, "$1 + 1", "I", 'i', 0.05, NULL}, \
    {NULL, "$1 - 1", "I", 'i', 0.05, NULL}
#define BRACED_ARITHMETIC \
    {NULL, "$1 + $2", "N=", '=', 0.04, NULL}, \
    {NULL, "$1 - $2", "N=", '=', 0.04, NULL}, \
    {NULL, "$1 * $2", "N=", '=', 0.015, NULL}, \
    {NULL, "$1 / $2", "N=", '=', 0.01, NULL}, \
    {NULL, "$1 % $2", "I=", 'i', 0.008, NULL}
#define BRACED_TESTS_OF_SIGN \
    {NULL, "$1 == 0", "N", 't', 0.06, NULL}, \
    {NULL, "$1 != 0", "N", 't', 0.04, NULL}, \
    {NULL, "$1 > 0", "N", 't', 0.04, NULL}, \
    {NULL, "$1 < 0", "N", 't', 0.04, NULL}, \
    {NULL, "$1 >= 0", "N", 't', 0.025, NULL}, \
    {NULL, "$1 <= 0", "N", 't', 0.025, NULL}
#define BRACED_TESTS_OF_ORDER \
    {NULL, "$1 < $2", "N=", 't', 0.05, NULL}, \
    {NULL, "$1 <= $2", "N=", 't', 0.03, NULL}, \
    {NULL, "$1 > $2", "N=", 't', 0.03, NULL}, \
    {NULL, "$1 >= $2", "N=", 't', 0.03, NULL}
#define BRACED_ASSIGNING_AND_COUNTING \
    {NULL, "$1 = $2;", "A=", 0, 0.4, "assign a variable"}, \
    {NULL, "$1++;", "I", 0, 0.12, "count up"}, \
    {NULL, "$1--;", "I", 0, 0.06, "count down"}
#define BRACED_TOTALLING \
    {NULL, "$1 += $2;", "N=", 0, 0.06, "add to a total"}, \
    {NULL, "$1 -= $2;", "N=", 0, 0.03, "take from a total"}
// clang-format on
