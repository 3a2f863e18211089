/* placing.h: the edits that put a statement beside another, or take one out. Each is false where the layout or the
 * language does not allow it. A statement's later lines must be indented as they are to stand. */
#pragma once

#include "propose/mutations/spot.h"

/* Whether it is a statement of a function's, or of a script's, that others can stand beside. */
bool place_is_open(const Spot *spot, const Node *unit);
/* Whether the compiler insists on it, as on the `return` that ends a function. */
bool place_is_needed(const Spot *spot, const Node *unit);

bool place_before(const Spot *spot, const Node *unit, Str statement, Edit *out);
bool place_after(const Spot *spot, const Node *unit, Str statement, Edit *out);
bool place_removal(const Spot *spot, const Node *unit, Edit *out);
/* A statement of any file, as it would be written beside `unit`. */
Str place_copy(const Spot *spot, const SourceFile *source, const Node *statement, const Node *unit);

/* Proposes a statement before the spot's unit, and after it. */
void offer_beside(const Spot *spot, Str statement, double prior, const char *summary);
