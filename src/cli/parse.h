/* parse.h: a command's arguments and the DARN_* variables, as Options. */
#pragma once

#include "cli/command.h"

/* `words` follow the command's name and end with NULL. A variable counts only if its flag is not among them. */
bool parse_options(Arena *arena, const Command *command, const char *const *words, Options *out, Error *err);
/* On top of those that the options have. Any operands take the place of theirs. */
bool parse_more_options(Arena *arena, const Command *command, const Strings *words, Options *options, Error *err);
