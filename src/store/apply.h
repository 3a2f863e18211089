/* apply.h: putting a record's patch into the source, and taking it out. The source may have changed since the crash,
 * as long as the patch's own lines have not. Every file is changed, or none. */
#pragma once

#include "store/store.h"

typedef struct {
    Strings files;    /* those that changed; none if the source was that way already */
    RecordIds others; /* earlier heals that went in too */
    const char *note; /* a failure that came after the source was changed, or NULL */
} Applied;

/* A heal that was made on top of an earlier one was checked only with it, so that goes in first. */
bool apply_record(Arena *arena, Store *store, const char *root, const Record *record, Applied *out, Error *err);
bool revert_record(Arena *arena, Store *store, const char *root, const Record *record, Applied *out, Error *err);
