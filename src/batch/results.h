/* results.h: a file with a line of JSON for each submission. Lines are added as they come, so a kill loses none, and of
 * two with one name the later counts. */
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
} Results;

/* Makes the file if need be, and keeps any other darn from writing to it. A file that holds anything else is refused,
 * and left as it is. Close it whether or not this succeeds. */
bool results_open(Arena *arena, const char *path, int64_t patience_ms, Results *out, Error *err);
/* The same, only to read. */
bool results_peek(Arena *arena, const char *path, Results *out, Error *err);
void results_close(Results *results);

/* NULL if there is none. */
const Result *results_find(const Results *results, const char *name);
bool results_add(Results *results, const json_t *entry, Error *err);
/* A new reference; NULL on failure. */
json_t *results_read(const Results *results, const Result *result, Error *err);
/* Adds every entry of a file to an object, by name. */
bool results_load(const char *path, json_t *entries, Error *err);

/* Unless it has this digest, that name's line is dropped when the file is tidied. */
void results_outdate(const Results *results, const char *name, const char *digest);
/* Writes it anew, with each name once: `first` in their order, and then the rest. Only closing may follow. */
bool results_tidy(Results *results, const Strings *first, Error *err);
