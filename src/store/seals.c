#include "store/seals.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/home.h"
#include "base/path.h"
#include "store/state.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

enum { MOST_SEALS_SWEPT = 100000 };
static const char FOLDER[] = "seals";

static const char *seal_path(const Store *store, const char *folder, int64_t id) {
    uint64_t store_sum = str_checksum(str_from(store->folder));
    return str_format(store->arena, "%s/%" PRIx64 "-%" PRId64, folder, store_sum, id);
}

static Str seal_text(const Store *store, const char *root, const Record *record) {
    Buf text = {.arena = store->arena};
    buf_format(&text, "darn seal 1\n%s\n%s\n", store->folder, root);
    for (size_t i = 0; i < record->patch.count; i++) {
        const FilePatch *part = &record->patch.items[i];
        Str after = patch_after(store->arena, part);
        buf_format(&text, "%s\n%zu %zu\n", part->file, part->before.len, after.len);
        buf_add(&text, part->before);
        buf_add(&text, after);
    }
    return buf_str(&text);
}

/* Nothing else tells that a project was deleted. */
static void sweep(Arena *arena, const char *folder) {
    FolderEntries entries = {0};
    Error ignored;
    folder_list(arena, folder, folder_never_enter, MOST_SEALS_SWEPT, &entries, &ignored);
    for (size_t i = 0; i < entries.count; i++)
        if (entries.items[i].status.st_mtime < store_usual_retention().oldest_ms / 1000)
            unlink(path_join(arena, folder, entries.items[i].name));
}

static bool set_mark(Store *store, const char *sql, int64_t id, Error *err) {
    SqlQuery query = query_start(&store->database, sql);
    query_bind_number(&query, ":id", id);
    query_bind_number(&query, ":now", clock_wall_ms());
    query_run(&query);
    return database_check(&store->database, err);
}

bool seal_put(Store *store, const char *root, const Record *record, Error *err) {
    const char *folder = home_make_folder(store->arena, FOLDER, err);
    Record stored; /* its files are in the order in which a later start will read them */
    if (!folder || !store_get(store, record->id, &stored, err))
        return false;
    const char *path = seal_path(store, folder, record->id);
    if (!path_exists(path))
        sweep(store->arena, folder);
    return file_replace(store->arena, path, seal_text(store, root, &stored), err) &&
           set_mark(store, "INSERT OR REPLACE INTO seals VALUES (:id, 0, :now)", record->id, err);
}

bool seal_is_whole(Store *store, const char *root, const Record *record) {
    Error ignored;
    Str text;
    const char *folder = home_folder(store->arena, FOLDER, &ignored);
    return folder && file_read(store->arena, seal_path(store, folder, record->id), &text, &ignored) &&
           str_equal(text, seal_text(store, root, record));
}

bool seal_break(Store *store, int64_t id, bool is_withdrawn, Error *err) {
    Error ignored; /* with no folder of the user's own there is no seal */
    const char *folder = home_folder(store->arena, FOLDER, &ignored);
    const char *path = folder ? seal_path(store, folder, id) : NULL;
    if (path && path_exists(path) && unlink(path) != 0)
        return error_errno(err, errno, "cannot remove '%s'", path);
    const char *sql =
        is_withdrawn ? "INSERT OR REPLACE INTO seals VALUES (:id, 1, :now)" : "DELETE FROM seals WHERE record = :id";
    return set_mark(store, sql, id, err);
}

static bool read_ids(Store *store, SqlQuery *query, RecordIds *out, Error *err) {
    *out = (RecordIds){0};
    while (query_next(query))
        LIST_PUSH(store->arena, out, query_number(query, "record"));
    query_end(query);
    return database_check(&store->database, err);
}

bool seals_claimed(Store *store, RecordIds *out, Error *err) {
    SqlQuery query = query_start(&store->database, "SELECT record FROM seals WHERE NOT withdrawn ORDER BY record");
    return read_ids(store, &query, out, err);
}

bool seals_withdrawn(Store *store, const CrashSummary *crash, RecordIds *out, Error *err) {
    SqlQuery query =
        query_start(&store->database, "SELECT record FROM seals JOIN records ON id = record WHERE withdrawn"
                                      " AND type = :type AND file = :file AND function = :function");
    query_bind_text(&query, ":type", crash->type);
    query_bind_text(&query, ":file", crash->file);
    query_bind_text(&query, ":function", crash->function);
    return read_ids(store, &query, out, err);
}
