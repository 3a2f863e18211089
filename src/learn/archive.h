/* archive.h: a file of numbers, texts and weights, with a version and a checksum. docs/train.md gives the format. */
#pragma once

#include "base/error.h"

/* Writing: begin, add the fields, and save. Numbers have eight bytes, with the lowest first. */
Buf archive_begin(Arena *arena, const char *kind);
void archive_add_number(Buf *archive, uint64_t number);
void archive_add_text(Buf *archive, Str text);
void archive_add_floats(Buf *archive, const float *values, size_t count);
bool archive_save(Buf *archive, const char *path, Error *err);

/* Reading. A field that is not there reads as empty or 0, and leaves `is_short` set. */
typedef struct {
    Str rest;
    bool is_short;
} Fields;

/* False if it cannot be read, is of another kind or a later version, or is damaged. */
bool archive_open(Arena *arena, const char *path, const char *kind, Fields *out, Error *err);
/* Whether a later darn wrote it. */
bool archive_is_newer(Arena *arena, const char *path, const char *kind);
uint64_t archive_number(Fields *fields);
Str archive_text(Fields *fields);
void archive_floats(Fields *fields, float *values, size_t count);
