/* result_file.h: a file with a line of JSON for each submission. Lines are added as they come, so a kill loses none,
 * and of two with one name the later counts. */
#pragma once

#include "base/error.h"
#include "base/json.h"
#include "base/map.h"

#include <stdio.h>

/* What is kept in memory of a line. */
typedef struct {
    const char *name, *digest, *status;
    const char *family, *mistake; /* or NULL */
    long tests;
    off_t offset;
    size_t length;
    bool is_new; /* it was added since the file was opened */
    bool is_outdated;
} Result;
typedef LIST(Result *) ResultList;

typedef struct {
    Arena *arena;
    const char *path;
    FILE *file;
    off_t size;
    ResultList all;
    Map by_name;
} ResultFile;

/* Makes the file if need be, and keeps any other darn from writing to it. A file that holds anything else is refused,
 * and left as it is. Close it whether or not this succeeds. */
bool result_file_open(Arena *arena, const char *path, int64_t patience_ms, ResultFile *out, Error *err);
/* The same, only to read. */
bool result_file_peek(Arena *arena, const char *path, ResultFile *out, Error *err);
void result_file_close(ResultFile *results);

/* NULL if there is none. */
const Result *result_file_find(const ResultFile *results, const char *name);
bool result_file_add(ResultFile *results, const json_t *entry, Error *err);
/* A new reference; NULL on failure. */
json_t *result_file_read(const ResultFile *results, const Result *result, Error *err);
/* Adds every entry of a file to an object, by name. */
bool result_file_load(const char *path, json_t *entries, Error *err);

/* Unless it has this digest, that name's line is dropped when the file is tidied. */
void result_file_outdate(const ResultFile *results, const char *name, const char *digest);
/* Writes it anew, with each name once: `first` in their order, and then the rest. Only closing may follow. */
bool result_file_tidy(ResultFile *results, const Strings *first, Error *err);
