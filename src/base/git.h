/* git.h: asking the `git` command. Nothing that a repository's settings name is run. */
#pragma once

#include "base/error.h"

/* `words` end with NULL. False, with git's own words, unless it succeeds. */
bool git_run(Arena *arena, const char *folder, const char *const *words, Str *output, Error *err);

#define GIT_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
