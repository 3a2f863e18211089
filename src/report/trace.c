#include "report/trace.h"

#include "base/json.h"
#include "base/text.h"

#include <stdlib.h>

enum { LEAST_TEXT_BYTES = 60, MOST_ROUNDS = 200 };

static Str render(Arena *arena, const json_t *answer, bool as_json) {
    Buf page = {.arena = arena};
    if (as_json) {
        char *text = json_dumps(answer, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9));
        buf_format(&page, "%s\n", text ? text : "{}");
        free(text);
    } else {
        report_trace_text(&page, answer);
    }
    return buf_str(&page);
}

static json_t *list_in(const json_t *answer) {
    json_t *lists[] = {json_object_get(json_object_get(answer, "frame"), "steps"),
                       json_object_get(json_object_get(answer, "difference"), "steps"),
                       json_object_get(answer, "calls"), json_object_get(answer, "functions")};
    for (size_t i = 0; i < COUNT(lists); i++)
        if (lists[i])
            return lists[i];
    return NULL;
}

/* A tree loses its deepest level before it loses a branch. */
static bool drop_deepest_level(json_t *calls) {
    json_int_t deepest = 0;
    for (size_t i = 0; i < json_array_size(calls); i++)
        deepest = MAX(deepest, json_count_at(json_array_get(calls, i), "depth"));
    for (size_t i = 1; deepest > 1 && i < json_array_size(calls); i++) {
        json_t *caller = json_array_get(calls, i - 1);
        while (json_count_at(json_array_get(calls, i), "depth") == deepest) {
            json_int_t count = MAX(1, json_count_at(json_array_get(calls, i), "omitted"));
            json_object_set_new(caller, "callees", json_integer(json_count_at(caller, "callees") + count));
            json_array_remove(calls, i);
        }
    }
    return deepest > 1;
}

static bool omit_middle(json_t *list, size_t count) {
    size_t size = json_array_size(list);
    if (size <= 3)
        return false;
    count = MIN(MAX(count, 2), size - 2);
    size_t start = (size - count) / 2;
    json_int_t omitted = 0;
    for (size_t i = 0; i < count; i++) {
        omitted += MAX(1, json_count_at(json_array_get(list, start), "omitted"));
        json_array_remove(list, start);
    }
    json_array_insert_new(list, start, json_pack("{sI}", "omitted", omitted));
    return true;
}

static json_t *longest_text(json_t *value, json_t *longest) {
    const char *key;
    json_t *inner;
    for (size_t i = 0; i < json_array_size(value); i++)
        longest = longest_text(json_array_get(value, i), longest);
    json_object_foreach(value, key, inner) {
        longest = longest_text(inner, longest);
    }
    return json_string_length(value) > json_string_length(longest) ? value : longest;
}

static bool halve_longest_text(Arena *arena, json_t *answer) {
    json_t *longest = longest_text(answer, NULL);
    Str text = {json_string_value(longest), json_string_length(longest)};
    if (text.len <= LEAST_TEXT_BYTES)
        return false;
    const char *head = text_valid(arena, str_slice(text, 0, text.len / 4));
    json_string_set(longest,
                    str_format(arena, "%s...%s", head, text_valid(arena, str_skip(text, text.len - text.len / 4))));
    return true;
}

Str report_trace(Arena *arena, json_t *answer, bool as_json, size_t most_bytes) {
    Str text = render(arena, answer, as_json);
    if (text.len > most_bytes)
        json_array_append_new(
            json_object_get(answer, "notes"),
            json_sprintf("Parts are left out to keep this within %zu bytes; --max-bytes allows more.", most_bytes));
    for (int round = 0; text.len > most_bytes && round < MOST_ROUNDS; round++) {
        json_t *list = list_in(answer);
        size_t excess = json_array_size(list) * (text.len - most_bytes) / text.len;
        if (!drop_deepest_level(list) && !omit_middle(list, excess + 1) && !halve_longest_text(arena, answer))
            break;
        text = render(arena, answer, as_json);
    }
    return text;
}
