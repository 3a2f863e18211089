/* seals.h: which of a store's patches apply at the next start. A store may have come with a clone, so its word is not
 * enough: such a patch also has a *seal*, an exact copy in the user's own folder. */
#pragma once

#include "store/store.h"

/* Seals a heal, or notes that one which is sealed is still in use. */
bool seal_put(Store *store, const char *root, const Record *record, Error *err);
bool seal_is_whole(Store *store, const char *root, const Record *record);
/* Takes the seal away. A patch that is `withdrawn` is also marked as one that the user does not want. */
bool seal_break(Store *store, int64_t id, bool is_withdrawn, Error *err);

/* The records that the store says are sealed, oldest first. */
bool seals_claimed(Store *store, RecordIds *out, Error *err);
/* The withdrawn heals of crashes of this type in this function. */
bool seals_withdrawn(Store *store, const CrashSummary *crash, RecordIds *out, Error *err);
