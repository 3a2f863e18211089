/* editor.h: the user's own editor. */
#pragma once

#include "base/error.h"

/* Runs it on a terminal, and waits for it. A status other than 0 is a failure: it is how an edit is called off. */
bool editor_run(Arena *arena, int terminal, const char *path, long line, Error *err);
