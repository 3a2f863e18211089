/* json.h: records as a program reads them. docs/commands.md lists the fields. Each result is a new reference. */
#pragma once

#include "base/json.h"
#include "report/details.h"
#include "store/apply.h"

/* The record with its frames, choices and later calls. */
json_t *report_json_details(Arena *arena, const Record *record, const Details *details);
/* null if the record has none. */
json_t *report_json_patch(Arena *arena, const Record *record);
json_t *report_json_log(Arena *arena, const Records *records);
json_t *report_json_applied(Arena *arena, int64_t id, const Applied *applied);

/* Prints it on stdout, in ASCII, and releases it. */
void report_json_print(json_t *value);
void report_json_write(FILE *stream, json_t *value);
