/* json.h: what jansson lacks for untrusted text and for files of lines. */
#pragma once

#include "base/str.h"

#include <jansson.h>

/* null for NULL. Bytes that are not UTF-8 become U+FFFD. */
json_t *json_text(Arena *arena, const char *text);
json_t *json_texts(Arena *arena, const Strings *texts);

/* In ASCII, with a line end. */
Str json_line(Arena *arena, const json_t *value);

/* A field of an object, which may be NULL. These give NULL, "" or 0 unless it is there with the right type. */
const char *json_text_at(const json_t *object, const char *key);
const char *json_words_at(const json_t *object, const char *key);
long json_count_at(const json_t *object, const char *key);
/* An item of an array; 0 unless it is a whole number that is not negative. */
size_t json_size_in(const json_t *array, size_t index);
