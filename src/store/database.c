#include "store/database.h"

#include "base/list.h"

#include <string.h>

/* Engines of one run may write at once; each holds the lock for milliseconds. */
enum { BUSY_TIMEOUT_MS = 10000 };

static void fail_as_damaged(Database *database, const char *cause) {
    database->failed = true;
    error_record(&database->failure, 0, "the store '%s' is damaged: %s", database->path, cause);
    error_advise(&database->failure, "it was left as it is; move it away, and darn will start a new one");
}

static void check(Database *database, int code) {
    if (database->failed || code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
        return;
    database->failed = true;
    const char *cause = sqlite3_errmsg(database->handle);
    if (code == SQLITE_NOTADB || code == SQLITE_CORRUPT)
        fail_as_damaged(database, cause);
    else
        error_record(&database->failure, 0, "cannot use the store '%s': %s", database->path, cause);
}

void database_open(Database *database, const char *path) {
    *database = (Database){.path = path};
    check(database, sqlite3_open_v2(path, &database->handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL));
    if (!database->failed)
        sqlite3_busy_timeout(database->handle, BUSY_TIMEOUT_MS);
}

void database_close(Database *database) {
    sqlite3_close(database->handle);
    database->handle = NULL;
}

void database_run(Database *database, const char *statements) {
    if (!database->failed)
        check(database, sqlite3_exec(database->handle, statements, NULL, NULL, NULL));
}

int64_t database_number(Database *database, const char *sql) {
    SqlQuery query = query_start(database, sql);
    return query_single(&query);
}

void database_verify(Database *database) {
    if (database->is_verified)
        return;
    SqlQuery query = {.database = database};
    const char *sql = "SELECT quick_check = 'ok' FROM pragma_quick_check";
    if (!database->failed)
        check(database, sqlite3_prepare_v2(database->handle, sql, -1, &query.statement, NULL));
    database->is_verified = query_single(&query);
    if (!database->is_verified && !database->failed)
        fail_as_damaged(database, "its pages do not fit together");
}

bool database_check(Database *database, Error *err) {
    if (!database->failed)
        return true;
    if (database->handle && !sqlite3_get_autocommit(database->handle))
        sqlite3_exec(database->handle, "ROLLBACK", NULL, NULL, NULL);
    database->failed = false;
    *err = database->failure;
    return false;
}

SqlQuery query_start(Database *database, const char *sql) {
    SqlQuery query = {.database = database};
    if (!database->failed)
        check(database, sqlite3_prepare_v2(database->handle, sql, -1, &query.statement, NULL));
    if (query.statement && !sqlite3_stmt_readonly(query.statement))
        database_verify(database);
    return query;
}

static int parameter(const SqlQuery *query, const char *name) {
    return query->statement ? sqlite3_bind_parameter_index(query->statement, name) : 0;
}

void query_bind_number(const SqlQuery *query, const char *name, int64_t value) {
    int index = parameter(query, name);
    if (index)
        check(query->database, sqlite3_bind_int64(query->statement, index, value));
}

void query_bind_text(const SqlQuery *query, const char *name, const char *text) {
    int index = parameter(query, name);
    if (index)
        check(query->database, sqlite3_bind_text(query->statement, index, text, -1, SQLITE_STATIC));
}

void query_bind_bytes(const SqlQuery *query, const char *name, Str bytes) {
    int index = parameter(query, name);
    const char *data = bytes.len ? bytes.data : "";
    if (index)
        check(query->database, sqlite3_bind_blob64(query->statement, index, data, bytes.len, SQLITE_STATIC));
}

bool query_next(SqlQuery *query) {
    if (query->database->failed)
        return false;
    int code = sqlite3_step(query->statement);
    check(query->database, code);
    query->column_count = MIN(sqlite3_data_count(query->statement), QUERY_MOST_COLUMNS);
    for (int i = 0; i < query->column_count; i++)
        query->columns[i] = sqlite3_column_name(query->statement, i);
    return code == SQLITE_ROW;
}

/* SQLite reads a column that is out of range as NULL. */
static int column_index(const SqlQuery *query, const char *column) {
    for (int i = 0; i < query->column_count; i++)
        if (strcmp(query->columns[i], column) == 0)
            return i;
    return -1;
}

int64_t query_number(const SqlQuery *query, const char *column) {
    return sqlite3_column_int64(query->statement, column_index(query, column));
}

const char *query_text(Arena *arena, const SqlQuery *query, const char *column) {
    if (sqlite3_column_type(query->statement, column_index(query, column)) == SQLITE_NULL)
        return NULL;
    return query_bytes(arena, query, column).data;
}

Str query_bytes(Arena *arena, const SqlQuery *query, const char *column) {
    int index = column_index(query, column);
    const char *data = sqlite3_column_blob(query->statement, index);
    return str_copy(arena, (Str){data, (size_t)sqlite3_column_bytes(query->statement, index)});
}

void query_end(const SqlQuery *query) {
    sqlite3_finalize(query->statement);
}

void query_run(SqlQuery *query) {
    query_next(query);
    query_end(query);
}

int64_t query_single(SqlQuery *query) {
    int64_t number = query_next(query) ? sqlite3_column_int64(query->statement, 0) : 0;
    query_end(query);
    return number;
}
