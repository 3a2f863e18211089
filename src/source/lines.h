/* lines.h: a text as lines. Only LF ends a line; a CR before it is part of the line end. */
#pragma once

#include "base/str.h"

/* Views of `text`, each with its line end. The last may have none. */
StrList lines_split(Arena *arena, Str text);

Str line_without_end(Str line);
/* Where the line that holds `offset` begins, and where the next does. */
size_t line_start(Str text, size_t offset);
size_t line_next(Str text, size_t offset);
/* The blanks that begin the line that holds `offset`. */
Str line_indent(Str text, size_t offset);
/* "\r\n" or "\n", as the text has it at `offset`. */
const char *line_end_near(Str text, size_t offset);

Str text_without_bom(Str text);

/* Whether it looks like a comment or a decorator, in any of the languages. */
bool line_is_comment(Str line);
/* Where the comments and decorators begin that stand above the line at this offset. */
size_t line_preface(Str text, size_t line);
/* Without the indentation that all its lines have. */
Str lines_dedent(Arena *arena, Str text);
