/* str.h: views of bytes, and a buffer to build them in. A Str may hold NULs and need not end with one. */
#pragma once

#include "base/list.h"

#include <stdbool.h>
#include <stdint.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef struct {
    const char *data;
    size_t len;
} Str;
typedef LIST(Str) StrList;

typedef struct {
    const char *name, *text;
} NamedText;
typedef LIST(NamedText) NamedTexts;

/* For "%.*s". */
#define STR_ARGS(str) (int)(str).len, (str).data

Str str_from(const char *text);
Str str_slice(Str str, size_t start, size_t end);
Str str_skip(Str str, size_t count);
/* A copy that is followed by a NUL, so that its `data` serves as a C string. */
Str str_copy(Arena *arena, Str str);
const char *str_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);

bool str_equal(Str a, Str b);
bool str_is(Str str, const char *text);
bool str_starts(Str str, const char *prefix);
bool str_ends(Str str, const char *suffix);
bool str_contains(Str str, Str part);

/* Takes what precedes the first `separator` off `rest`, or all of it if there is none. */
Str str_cut(Str *rest, char separator);

/* Where `part` first occurs, or SIZE_MAX. */
size_t str_find(Str str, Str part);
/* Without the blanks and line ends at either end. */
Str str_trim(Str str);
/* The runs of bytes between blanks, as slices. */
StrList str_words(Arena *arena, Str text);
Str str_replace_all(Arena *arena, Str str, Str old, Str new);

/* The bytes as a number in base 256, modulo 2^55 - 55. It shows an accident, and not an attack. */
uint64_t str_checksum(Str str);

bool strings_contain(const Strings *strings, const char *text);
/* Adds a copy, unless it is there already. */
void strings_add_once(Arena *arena, Strings *strings, const char *text);
void strings_add_all(Arena *arena, Strings *strings, const Strings *more);
/* The position of `text` among `names`, or -1. */
int name_index(const char *const *names, size_t count, const char *text);

/* Start one as `Buf buf = {.arena = arena}`. */
typedef struct {
    Arena *arena;
    char *data;
    size_t len, capacity;
} Buf;

void buf_add(Buf *buf, Str str);
void buf_add_text(Buf *buf, const char *text);
void buf_add_char(Buf *buf, char byte);
void buf_format(Buf *buf, const char *format, ...) PRINTF_LIKE(2);
/* What was added, followed by a NUL. */
Str buf_str(const Buf *buf);
