#include "base/json.h"

#include "base/text.h"

enum { SHOWN_DIGITS = 6 };

json_t *json_text(Arena *arena, const char *text) {
    return text ? json_string(text_valid(arena, str_from(text))) : json_null();
}

json_t *json_texts(Arena *arena, const Strings *texts) {
    json_t *list = json_array();
    for (size_t i = 0; i < texts->count; i++)
        json_array_append_new(list, json_text(arena, texts->items[i]));
    return list;
}

static int add_to_buf(const char *bytes, size_t count, void *buf) {
    buf_add(buf, (Str){bytes, count});
    return 0;
}

Str json_line(Arena *arena, const json_t *value) {
    Buf line = {.arena = arena};
    json_dump_callback(value, add_to_buf, &line, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(SHOWN_DIGITS));
    buf_add_char(&line, '\n');
    return buf_str(&line);
}

const char *json_text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

const char *json_words_at(const json_t *object, const char *key) {
    const char *text = json_text_at(object, key);
    return text ? text : "";
}

long json_count_at(const json_t *object, const char *key) {
    return (long)json_integer_value(json_object_get(object, key));
}

size_t json_size_in(const json_t *array, size_t index) {
    return (size_t)MAX(json_integer_value(json_array_get(array, index)), 0);
}
