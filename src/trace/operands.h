/* operands.h: taking the words of a debugger's command apart. */
#pragma once

#include "base/error.h"

Str operands_take_word(Str *rest);
/* Whether the first word is this one, which is then taken. */
bool operands_take_keyword(Str *rest, const char *keyword);
/* Takes `KEYWORD N` off the end, if it is there. */
bool operands_take_option(Str *rest, const char *keyword, long *value, Error *err);
bool operands_read_number(Str word, long *out);
bool operands_expect_end(Str rest, Error *err);
