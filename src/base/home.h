/* home.h: what darn keeps for one user, outside every project, where no clone and no other user can put anything. */
#pragma once

#include "base/error.h"

/* Whether it belongs to this user, and nobody else may write to it. */
bool path_is_private(const char *path);

/* A folder under $XDG_STATE_HOME/darn, which need not exist. NULL if there is no home, or if it is not private. */
const char *home_folder(Arena *arena, const char *name, Error *err);
/* The same, made if need be. */
const char *home_make_folder(Arena *arena, const char *name, Error *err);
