/* rewrite.h: what `apply` and `revert` share: changing the source, and saying what was done. */
#pragma once

#include "cli/lookup.h"

typedef struct {
    const char *verb, *done; /* as "apply" and "applied" */
    const char *needless;    /* what to say of a patch when the source is that way already */
    bool (*change)(Arena *arena, Store *store, const char *root, const Record *record, Applied *out, Error *err);
} Rewrite;

Status rewrite_source(Arena *arena, const Options *options, Store *store, const Record *record, const Rewrite *rewrite);
/* The change alone, with nothing printed. Signals wait until the files are all one way or all the other. */
bool rewrite_uninterrupted(Arena *arena, const Options *options, Store *store, const Record *record,
                           const Rewrite *rewrite, Applied *out, Error *err);
/* With how the sources were left. */
void rewrite_print_error(const Error *err);
