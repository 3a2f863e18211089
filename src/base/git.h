/* git.h: asking the `git` command. Nothing that a repository's settings name is run. */
#pragma once

#include "base/error.h"

/* `words` end with NULL. False, with git's own words, unless it succeeds. */
bool git_run(Arena *arena, const char *folder, const char *const *words, Str *output, Error *err);

typedef struct {
    const char *folder; /* if it is absolute, the repository itself and not one above it */
    const char *const *words;
    Str input;
    size_t most_bytes; /* of the answer; 0 for a megabyte */
} GitQuery;
/* For plumbing that only reads, in a repository that may be anyone's. It fetches nothing, and replaces no object. */
bool git_read(Arena *arena, const GitQuery *query, Str *output, Error *err);

#define GIT_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
