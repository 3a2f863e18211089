/* restoring.h: a script as an edit, with the names put back and the line's own spacing kept. */
#pragma once

#include "learn/script.h"

/* The draft's subject is that of the line as it stands in `text`. False if the script changes nothing. */
bool restoring_edit(Arena *arena, const Idioms *idioms, Str text, const Line *line, SequenceDraft draft, Edit *out);
