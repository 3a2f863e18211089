#include "base/str.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

Str str_from(const char *text) {
    return (Str){text, strlen(text)};
}

Str str_slice(Str str, size_t start, size_t end) {
    return start < end ? (Str){str.data + start, end - start} : str_from("");
}

Str str_skip(Str str, size_t count) {
    return str_slice(str, count, str.len);
}

Str str_copy(Arena *arena, Str str) {
    char *copy = ARENA_NEW(arena, char, str.len + 1);
    if (str.len)
        memcpy(copy, str.data, str.len);
    return (Str){copy, str.len};
}

bool str_equal(Str a, Str b) {
    return a.len == b.len && (a.len == 0 || memcmp(a.data, b.data, a.len) == 0);
}

bool str_is(Str str, const char *text) {
    return str_equal(str, str_from(text));
}

bool str_starts(Str str, const char *prefix) {
    size_t len = strlen(prefix);
    return str.len >= len && str_is(str_slice(str, 0, len), prefix);
}

bool str_ends(Str str, const char *suffix) {
    size_t len = strlen(suffix);
    return str.len >= len && str_is(str_skip(str, str.len - len), suffix);
}

bool str_contains(Str str, Str part) {
    return part.len == 0 || (str.len >= part.len && memmem(str.data, str.len, part.data, part.len));
}

Str str_cut(Str *rest, char separator) {
    const char *found = rest->len ? memchr(rest->data, separator, rest->len) : NULL;
    size_t len = found ? (size_t)(found - rest->data) : rest->len;
    Str head = str_slice(*rest, 0, len);
    *rest = str_skip(*rest, len + 1);
    return head;
}

size_t str_find(Str str, Str part) {
    const char *found = str.len && part.len ? memmem(str.data, str.len, part.data, part.len) : NULL;
    return found ? (size_t)(found - str.data) : SIZE_MAX;
}

Str str_trim(Str str) {
    while (str.len && isspace((unsigned char)str.data[0]))
        str = str_skip(str, 1);
    while (str.len && isspace((unsigned char)str.data[str.len - 1]))
        str.len--;
    return str;
}

Str str_replace_all(Arena *arena, Str str, Str old, Str new) {
    Buf result = {.arena = arena};
    for (size_t at = str_find(str, old); at != SIZE_MAX; at = str_find(str, old)) {
        buf_add(&result, str_slice(str, 0, at));
        buf_add(&result, new);
        str = str_skip(str, at + old.len);
    }
    buf_add(&result, str);
    return buf_str(&result);
}

bool strings_contain(const Strings *strings, const char *text) {
    return name_index(strings->items, strings->count, text) >= 0;
}

void strings_add_once(Arena *arena, Strings *strings, const char *text) {
    if (!strings_contain(strings, text))
        LIST_PUSH(arena, strings, str_copy(arena, str_from(text)).data);
}

void strings_add_all(Arena *arena, Strings *strings, const Strings *more) {
    for (size_t i = 0; i < more->count; i++)
        LIST_PUSH(arena, strings, more->items[i]);
}

int name_index(const char *const *names, size_t count, const char *text) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(names[i], text) == 0)
            return (int)i;
    return -1;
}

/* Where the next `extra` bytes go. Arena memory is zeroed, so a NUL follows them. */
static char *buf_extend(Buf *buf, size_t extra) {
    if (!buf->data || buf->len + extra >= buf->capacity) {
        buf->capacity = buf->capacity * 2 + extra + 32;
        char *larger = ARENA_NEW(buf->arena, char, buf->capacity);
        if (buf->data)
            memcpy(larger, buf->data, buf->len);
        buf->data = larger;
    }
    buf->len += extra;
    return buf->data + buf->len - extra;
}

void buf_add(Buf *buf, Str str) {
    if (str.len)
        memcpy(buf_extend(buf, str.len), str.data, str.len);
}

void buf_add_text(Buf *buf, const char *text) {
    buf_add(buf, str_from(text));
}

void buf_add_char(Buf *buf, char byte) {
    *buf_extend(buf, 1) = byte;
}

static void buf_vformat(Buf *buf, const char *format, va_list args) {
    va_list measuring;
    va_copy(measuring, args);
    int len = vsnprintf(NULL, 0, format, measuring);
    va_end(measuring);
    if (len > 0)
        vsnprintf(buf_extend(buf, (size_t)len), (size_t)len + 1, format, args);
}

void buf_format(Buf *buf, const char *format, ...) {
    va_list args;
    va_start(args, format);
    buf_vformat(buf, format, args);
    va_end(args);
}

const char *str_format(Arena *arena, const char *format, ...) {
    Buf buf = {.arena = arena};
    va_list args;
    va_start(args, format);
    buf_vformat(&buf, format, args);
    va_end(args);
    return buf_str(&buf).data;
}

Str buf_str(const Buf *buf) {
    return buf->data ? (Str){buf->data, buf->len} : str_from("");
}

uint64_t str_checksum(Str str) {
    const uint64_t prime = ((uint64_t)1 << 55) - 55;
    uint64_t sum = 0;
    for (size_t i = 0; i < str.len; i++)
        sum = (sum << 8 | (unsigned char)str.data[i]) % prime;
    return sum;
}

StrList str_words(Arena *arena, Str text) {
    StrList words = {0};
    for (size_t start = 0, end = 0; start < text.len; start = end + 1) {
        for (end = start; end < text.len && !isspace((unsigned char)text.data[end]);)
            end++;
        if (end > start)
            LIST_PUSH(arena, &words, str_slice(text, start, end));
    }
    return words;
}
