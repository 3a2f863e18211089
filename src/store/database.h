/* database.h: SQLite with one place to check for errors. The first failure is kept, and every later call does
 * nothing, so a run of statements needs one check at its end. Only the store uses this, from one thread. */
#pragma once

#include "base/error.h"

#include <sqlite3.h>
#include <stdint.h>

typedef struct {
    sqlite3 *handle;
    const char *path;
    bool is_verified, failed;
    Error failure;
} Database;

enum { QUERY_MOST_COLUMNS = 64 };

/* One prepared statement. Parameters and columns go by name; a parameter that the statement lacks is ignored. */
typedef struct {
    Database *database;
    sqlite3_stmt *statement;
    const char *columns[QUERY_MOST_COLUMNS]; /* of the current row; asking SQLite at each read is slow */
    int column_count;
} SqlQuery;

void database_open(Database *database, const char *path);
void database_close(Database *database);
void database_run(Database *database, const char *statements);
/* The first column of the first row, or 0. */
int64_t database_number(Database *database, const char *sql);
/* Fails if any page is damaged. The first query that would change something does this by itself, since SQLite sees
 * only the damage that is in its way. */
void database_verify(Database *database);
/* Reports the failure, if there was one, rolls back any open transaction, and makes the database usable again. */
bool database_check(Database *database, Error *err);

SqlQuery query_start(Database *database, const char *sql);
/* Bound values are borrowed until the query ends. A NULL text is SQL's NULL. */
void query_bind_number(const SqlQuery *query, const char *name, int64_t value);
void query_bind_text(const SqlQuery *query, const char *name, const char *text);
void query_bind_bytes(const SqlQuery *query, const char *name, Str bytes);
bool query_next(SqlQuery *query);
int64_t query_number(const SqlQuery *query, const char *column);
const char *query_text(Arena *arena, const SqlQuery *query, const char *column);
Str query_bytes(Arena *arena, const SqlQuery *query, const char *column);
void query_end(const SqlQuery *query);
/* Runs a statement that gives no rows, and ends it. */
void query_run(SqlQuery *query);
/* The first column of the first row, or 0; and ends the query. */
int64_t query_single(SqlQuery *query);
