/* given_diff.h: a diff that the user supplied. */
#pragma once

#include "source/patch.h"
#include "source/project.h"

typedef struct {
    const char *name;   /* as the user wrote it */
    const char *path;   /* where to read it; NULL if it could be read only once */
    Str text;           /* what it held, if `path` is NULL */
    const char *folder; /* where the user was */
} GivenDiff;
typedef LIST(GivenDiff) GivenDiffs;

/* The diff as it is now, as a patch on the files on disk. */
bool given_diff_load(Arena *arena, const Project *project, const GivenDiff *given, Patch *out, Error *err);
