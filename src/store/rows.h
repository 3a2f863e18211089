/* rows.h: the store's tables, and a Record to and from their rows. Failures are left in the Database. */
#pragma once

#include "store/database.h"
#include "store/record.h"

enum { ROWS_SCHEMA_VERSION = 1 };
extern const char rows_schema[];

/* Writes the record over any earlier one of the same crash, patch and outcome, and sets its id.
 * `choice` orders the records of one crash. */
void rows_write(Arena *arena, Database *database, Record *record, size_t choice);

/* The record in the current row of a `SELECT * FROM records`, without its patch. */
Record rows_read(Arena *arena, const SqlQuery *row);
Patch rows_read_patch(Arena *arena, Database *database, int64_t id);
