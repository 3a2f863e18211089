/* tokens.h: a text as words and single other characters, for when there is no tree to go by. */
#pragma once

#include "source/edit.h"

bool is_word_byte(char byte);
/* Views of `text`, which together make it up. Each blank is a token too. */
StrList tokens_of(Arena *arena, Str text);
bool tokens_contain(const StrList *tokens, Str token);
