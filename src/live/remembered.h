/* remembered.h: the heals of this user's earlier runs, which apply from the start of a new one for as long as the code
 * that they patch is unchanged. */
#pragma once

#include "live/settings.h"
#include "store/store.h"

typedef struct {
    RecordIds in_force;
    Patch patch;      /* all of those, against the files on disk */
    RecordIds lapsed; /* just now, and for good */
} Remembered;

/* Whatever cannot be read, or is not this user's own, is left out. */
Remembered remembered_gather(Arena *arena, const Settings *settings, const Grammar *grammar);

/* A heal of the same crash, in code that is still the same, that the user has withdrawn; or 0. */
int64_t remembered_withdrawal(Store *store, Shelf *shelf, const CrashSummary *crash);
