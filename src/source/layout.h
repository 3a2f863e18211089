/* layout.h: how a file is indented, so that new code can be laid out like the old. */
#pragma once

#include "source/tree.h"

/* Whether a statement begins its line, so that lines can be put before or around it. */
bool layout_owns_line(Str text, const Node *statement);
/* One level of indentation: as around the statement, or else anywhere in the file. */
Str layout_step(const Node *root, Str text, const Node *statement);
/* A line end, and the indentation of the line that holds `offset`. */
Str layout_new_line(Arena *arena, Str text, size_t offset);
bool layout_is_in_string(const Node *root, size_t offset);
/* The code in `span`, with its later lines moved as its first would be to stand at `indent`. Strings are left alone. */
Str layout_moved(Arena *arena, const Node *root, Str text, Span span, Str indent);
/* An edit's text. Code in a hole of a string must not use the string's own quotes. */
Str layout_requoted(Arena *arena, const Node *root, Edit edit);
