/* values.h: reading the value of a flag. An error quotes the value, and says what was wanted. */
#pragma once

#include "base/error.h"

/* Its position among `names`. */
bool read_choice(Arena *arena, const char *const *names, size_t count, const char *value, int *out, Error *err);
/* Some of `known`, between commas. They are added to `out`. */
bool read_choices(Arena *arena, const Strings *known, const char *value, Strings *out, Error *err);
bool read_switch(const char *value, bool *out, Error *err);
bool read_time(const char *value, int64_t *out_ms, Error *err);
bool read_size(const char *value, int64_t *out_bytes, Error *err);
bool read_number(const char *value, long least, long most, long *out, Error *err);
/* These give resolved paths. Of a new file, only the folder must exist. */
bool read_folder(Arena *arena, const char *value, const char **out, Error *err);
bool read_output(Arena *arena, const char *value, const char **out, Error *err); /* a regular file, or a new one */
bool read_new_path(Arena *arena, const char *value, const char **out, Error *err);
