/* colour.h: a page's headlines and diffs in colour, for a terminal. */
#pragma once

#include "base/str.h"

/* Whether it is a terminal that understands escape sequences. */
bool colour_can_steer(int fd);
/* The page as it is to be written there: unchanged unless that is such a terminal and NO_COLOR is unset or empty. */
Str colour_page(Arena *arena, Str page, int fd);
