#include "store/store.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/home.h"
#include "base/path.h"
#include "store/calls.h"
#include "store/exchanges.h"
#include "store/rows.h"
#include "store/scene.h"
#include "store/state.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

enum { APPLICATION_ID = 0x6461726E /* "darn" */, KEEP_DAYS = 90, KEEP_MIB = 64 };

#define SELECT_RECORDS "SELECT *, NOT withdrawn AS remembered FROM records LEFT JOIN seals ON record = id"

static const char *database_path(Arena *arena, const char *folder) {
    return path_join(arena, folder, "store.sqlite");
}

bool store_exists(Arena *arena, const char *folder) {
    return access(database_path(arena, folder), F_OK) == 0 || (errno != ENOENT && errno != ENOTDIR);
}

bool store_is_private(Arena *arena, const char *folder) {
    return path_is_private(folder) && path_is_private(database_path(arena, folder));
}

bool store_was_made_here(const Store *store) {
    struct stat status;
    return stat(store->database.path, &status) == 0 && !(status.st_mode & (S_IRWXG | S_IRWXO));
}

/* Records hold the program's values, so they are private. A folder that exists already is the user's, and is left,
 * unless it is one of darn's that a kill left unfinished. */
static bool make_files(Arena *arena, const char *folder, Error *err) {
    bool is_new = mkdir(folder, 0700) == 0;
    if (!is_new && errno != EEXIST)
        return error_errno(err, errno, "cannot make the store '%s'", folder);
    bool is_unfinished = str_ends(str_from(folder), "/.darn") && !store_exists(arena, folder);
    if ((is_new || is_unfinished) &&
        !file_replace(arena, path_join(arena, folder, ".gitignore"), str_from("*\n"), err)) {
        rmdir(folder);
        return false;
    }
    const char *path = database_path(arena, folder);
    int fd = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0)
        return error_errno(err, errno, "cannot open the store '%s'", path);
    close(fd);
    return true;
}

static bool is_blank(Database *database) {
    return database_number(database, "SELECT count(*) FROM sqlite_master") == 0 &&
           database_number(database, "PRAGMA user_version") == 0;
}

static void make_tables(Arena *arena, Database *database) {
    database_run(database, "PRAGMA auto_vacuum = FULL; BEGIN IMMEDIATE");
    if (is_blank(database)) { /* still, now that no other engine can be making them */
        database_run(database, rows_schema);
        database_run(database, str_format(arena, "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
                                          ROWS_SCHEMA_VERSION));
    }
    database_run(database, "COMMIT");
}

static bool check_schema(Database *database, Error *err) {
    int64_t application = database_number(database, "PRAGMA application_id");
    int64_t version = database_number(database, "PRAGMA user_version");
    if (!database_check(database, err))
        return false;
    if (version > ROWS_SCHEMA_VERSION && application == APPLICATION_ID) {
        error_record(err, 0, "the store '%s' is from a newer darn (schema %" PRId64 "; this one knows %d)",
                     database->path, version, ROWS_SCHEMA_VERSION);
        return error_hint(err, "it was left as it is; upgrade darn, or name another store with --store");
    }
    if (application != APPLICATION_ID || version != ROWS_SCHEMA_VERSION)
        return error_set(err, "'%s' is not a darn store", database->path);
    return true;
}

void store_reopen(Store *store) {
    database_open(&store->database, database_path(store->arena, store->folder));
    database_run(&store->database, "PRAGMA secure_delete = ON");
}

bool store_open(Arena *arena, const char *folder, Store **out, Error *err) {
    if (!make_files(arena, folder, err))
        return false;
    Store *store = ARENA_NEW(arena, Store, 1);
    store->arena = arena;
    store->folder = folder;
    store_reopen(store);
    if (is_blank(&store->database))
        make_tables(arena, &store->database);
    if (!check_schema(&store->database, err)) {
        store_close(store);
        return false;
    }
    *out = store;
    return true;
}

void store_close(Store *store) {
    if (store)
        database_close(&store->database);
}

const char *store_folder(const Store *store) {
    return store->folder;
}

bool store_verify(Store *store, Error *err) {
    database_verify(&store->database);
    return database_check(&store->database, err);
}

bool store_add(Store *store, Records *records, Error *err) {
    database_run(&store->database, "BEGIN IMMEDIATE");
    for (size_t i = 0; i < records->count; i++)
        rows_write(store->arena, &store->database, &records->items[i], i);
    database_run(&store->database, "COMMIT");
    if (database_check(&store->database, err))
        return true;
    for (size_t i = 0; i < records->count; i++)
        records->items[i].id = 0;
    return false;
}

Retention store_usual_retention(void) {
    const int64_t day_ms = (int64_t)24 * 60 * 60 * 1000;
    return (Retention){.oldest_ms = clock_wall_ms() - KEEP_DAYS * day_ms, .max_bytes = (int64_t)KEEP_MIB << 20};
}

static int64_t bytes_used(Database *database) {
    int64_t pages = database_number(database, "PRAGMA page_count") - database_number(database, "PRAGMA freelist_count");
    return pages * database_number(database, "PRAGMA page_size");
}

static bool drop_oldest(Database *database) {
    database_run(database,
                 "DELETE FROM records WHERE id = (SELECT id FROM records"
                 " WHERE outcome NOT IN ('held', 'suspended') AND seen_ms < (SELECT max(seen_ms) FROM records)"
                 " ORDER BY applied OR id IN (SELECT record FROM seals), seen_ms LIMIT 1)");
    return database_number(database, "SELECT changes()") > 0;
}

bool store_prune(Store *store, Retention retention, Error *err) {
    Database *database = &store->database;
    database_run(database, "BEGIN IMMEDIATE");
    SqlQuery query =
        query_start(database, "DELETE FROM records WHERE seen_ms < :oldest AND NOT applied"
                              " AND outcome NOT IN ('held', 'suspended')"
                              " AND id NOT IN (SELECT record FROM seals WHERE withdrawn OR used_ms >= :oldest)");
    query_bind_number(&query, ":oldest", retention.oldest_ms);
    query_run(&query);
    query = query_start(database, "DELETE FROM events WHERE seen_ms < :oldest");
    query_bind_number(&query, ":oldest", retention.oldest_ms);
    query_run(&query);
    while (bytes_used(database) > retention.max_bytes)
        if (!drop_oldest(database))
            break;
    database_run(database, "COMMIT");
    calls_sweep(store);
    return database_check(database, err);
}

static bool list_records(Store *store, const char *condition, RecordFilter filter, Records *out, Error *err) {
    *out = (Records){0};
    const char *sql =
        str_format(store->arena, SELECT_RECORDS " WHERE %s ORDER BY seen_ms DESC, choice, id DESC", condition);
    SqlQuery query = query_start(&store->database, sql);
    while (out->count < filter.most && query_next(&query)) {
        Record record = rows_read(store->arena, &query);
        if (!filter.accepts || filter.accepts(&record))
            LIST_PUSH(store->arena, out, record);
    }
    query_end(&query);
    return database_check(&store->database, err);
}

bool store_find(Store *store, RecordFilter filter, Records *out, Error *err) {
    return list_records(store, "1", filter, out, err);
}

bool store_list(Store *store, Records *out, Error *err) {
    return store_find(store, (RecordFilter){.most = SIZE_MAX}, out, err);
}

bool store_list_holds(Store *store, Records *out, Error *err) {
    return list_records(store, "outcome IN ('held', 'suspended')", (RecordFilter){.most = SIZE_MAX}, out, err);
}

bool store_get(Store *store, int64_t id, Record *out, Error *err) {
    *out = (Record){0};
    SqlQuery query = query_start(&store->database, SELECT_RECORDS " WHERE id = :id");
    query_bind_number(&query, ":id", id);
    if (query_next(&query)) {
        *out = rows_read(store->arena, &query);
        out->patch = rows_read_patch(store->arena, &store->database, id);
        out->backdrop = query_text(store->arena, &query, "backdrop");
        scene_read(store->arena, &store->database, out);
        out->transcript = exchanges_read(store->arena, &store->database, id);
    }
    query_end(&query);
    return database_check(&store->database, err);
}

bool store_find_basis(Store *store, const FilePatch *part, int64_t *out, Error *err) {
    SqlQuery query =
        query_start(&store->database, "SELECT id FROM records JOIN files ON record = id"
                                      " WHERE outcome = 'healed' AND files.file = :file AND new_text = :text"
                                      " ORDER BY applied DESC, seen_ms DESC");
    query_bind_text(&query, ":file", part->file);
    query_bind_bytes(&query, ":text", part->before);
    *out = query_single(&query);
    return database_check(&store->database, err);
}

bool store_set_applied(Store *store, int64_t id, bool applied, Error *err) {
    SqlQuery query = query_start(&store->database, "UPDATE records SET applied = :applied WHERE id = :id");
    query_bind_number(&query, ":id", id);
    query_bind_number(&query, ":applied", applied);
    query_run(&query);
    return database_check(&store->database, err);
}

bool store_count_repeat(Store *store, int64_t id, Error *err) {
    SqlQuery query =
        query_start(&store->database, "UPDATE records SET times = times + 1, seen_ms = :now WHERE id = :id");
    query_bind_number(&query, ":id", id);
    query_bind_number(&query, ":now", clock_wall_ms());
    query_run(&query);
    return database_check(&store->database, err);
}

bool store_end_hold(Store *store, int64_t id, const char *reason, Error *err) {
    SqlQuery query = query_start(&store->database, "UPDATE records SET outcome = 'ended', reason = :reason"
                                                   " WHERE id = :id AND outcome = 'held'");
    query_bind_number(&query, ":id", id);
    query_bind_text(&query, ":reason", reason);
    query_run(&query);
    return database_check(&store->database, err);
}

bool store_set_suspended(Store *store, int64_t id, bool is_suspended, Error *err) {
    SqlQuery query = query_start(&store->database, "UPDATE records SET outcome = :outcome WHERE id = :id");
    query_bind_number(&query, ":id", id);
    query_bind_text(&query, ":outcome", outcome_names[is_suspended ? OUTCOME_SUSPENDED : OUTCOME_HELD]);
    query_run(&query);
    return database_check(&store->database, err);
}

bool store_forget(Store *store, int64_t id, Error *err) {
    SqlQuery query = query_start(&store->database, "DELETE FROM records WHERE id = :id");
    query_bind_number(&query, ":id", id);
    query_run(&query);
    calls_sweep(store);
    return database_check(&store->database, err);
}
