/* changes.h: what differs between two peeks at one frame. */
#pragma once

#include "base/str.h"

#include <jansson.h>

/* A new object from the names of variables, or of their attributes and items, to their new values. It is empty if
 * either peek is NULL. */
json_t *changes_between(Arena *arena, const json_t *before, const json_t *after);
