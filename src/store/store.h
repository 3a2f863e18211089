/* store.h: what was found, in SQLite. Several processes may use one store at once. A store that is damaged, or that
 * a newer darn wrote, is an error and is never changed. */
#pragma once

#include "base/error.h"
#include "store/record.h"

typedef struct Store Store;

#define STORE_DEFAULT_FOLDER ".darn"

bool store_exists(Arena *arena, const char *folder);
/* Whether it exists, and only this user can have written it. No patch from any other goes into a program. */
bool store_is_private(Arena *arena, const char *folder);
/* Whether its file still has the mode that darn gave it, which git does not carry. */
bool store_was_made_here(const Store *store);
/* Makes the folder and the store if need be. Close it before the arena is released. */
bool store_open(Arena *arena, const char *folder, Store **out, Error *err);
void store_close(Store *store);
/* After store_close. A failure shows at the next use. */
void store_reopen(Store *store);
const char *store_folder(const Store *store);
/* Reads the whole store, looking for damage. */
bool store_verify(Store *store, Error *err);

/* Keeps the records of one crash, best first, and sets their ids. It keeps all or none. */
bool store_add(Store *store, Records *records, Error *err);

typedef struct {
    int64_t oldest_ms; /* records last seen before this go, unless they are applied, held or in use */
    int64_t max_bytes; /* then the oldest go until the rest fit; those of the latest crash always stay */
} Retention;
Retention store_usual_retention(void);
bool store_prune(Store *store, Retention retention, Error *err);

/* Newest first, without their patches, frames, choices, transcripts and backdrops. */
bool store_list(Store *store, Records *out, Error *err);
/* Those that are held or suspended. */
bool store_list_holds(Store *store, Records *out, Error *err);

typedef struct {
    bool (*accepts)(const Record *record); /* NULL accepts any */
    size_t most;
} RecordFilter;
/* The first in that list that the filter accepts. */
bool store_find(Store *store, RecordFilter filter, Records *out, Error *err);

/* out->id is 0 if there is no such record. */
bool store_get(Store *store, int64_t id, Record *out, Error *err);
/* The id of the heal that left a file as `part` found it, or 0. */
bool store_find_basis(Store *store, const FilePatch *part, int64_t *out, Error *err);

bool store_set_applied(Store *store, int64_t id, bool applied, Error *err);
bool store_count_repeat(Store *store, int64_t id, Error *err);
/* Marks a record as ended, if it is still held. */
bool store_end_hold(Store *store, int64_t id, const char *reason, Error *err);
/* For a record that is held. */
bool store_set_suspended(Store *store, int64_t id, bool is_suspended, Error *err);
bool store_forget(Store *store, int64_t id, Error *err);
