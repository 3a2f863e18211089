/* text.h: bytes from outside, made fit to show. Results are C strings in the arena. */
#pragma once

#include "base/str.h"

#include <stdint.h>

/* Takes one character off a non-empty `rest`. A byte that is not UTF-8 gives U+FFFD. */
uint32_t text_next_char(Str *rest);
void text_add_char(Buf *buf, uint32_t code);

/* Valid UTF-8, as JSON needs. */
const char *text_valid(Arena *arena, Str text);
/* One line that cannot steer a terminal: line breaks become spaces, and other controls but the tab are dropped. */
const char *text_printable(Arena *arena, Str text);
/* As one word of a shell command. */
const char *text_shell_word(Arena *arena, const char *text);
