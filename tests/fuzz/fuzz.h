/* fuzz.h: what the targets share. Each defines `fuzz`, which gets bytes that end exactly where their allocation does.
 */
#pragma once

#include "source/edit.h"

void fuzz(Arena *arena, Str input);

/* Ends the run as a finding. */
void require(bool holds, const char *what);
void require_sound_edits(const Edits *edits, Str source);
/* Takes the first byte off, as a number below `count`. */
size_t take_choice(Str *input, size_t count);
/* Takes off what precedes a line of "====", or all. */
Str take_part(Str *input);
