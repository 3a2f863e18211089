#include "source/edit.h"

#include <ctype.h>

#include <assert.h>

bool span_contains(Span outer, Span inner) {
    return outer.start <= inner.start && inner.end <= outer.end;
}

Str edits_apply(Arena *arena, Str source, const Edits *edits) {
    size_t most = source.len + 1;
    for (size_t i = 0; i < edits->count; i++)
        most += edits->items[i].text.len;
    Buf result = {.arena = arena, .data = ARENA_NEW(arena, char, most), .capacity = most};

    size_t copied = 0;
    for (size_t i = 0; i < edits->count; i++) {
        const Edit *edit = &edits->items[i];
        assert(span_contains((Span){copied, source.len}, edit->span));
        buf_add(&result, str_slice(source, copied, edit->span.start));
        buf_add(&result, edit->text);
        copied = edit->span.end;
    }
    buf_add(&result, str_skip(source, copied));
    return buf_str(&result);
}

static bool is_within_character(Str text, size_t at) {
    return at < text.len && ((unsigned char)text.data[at] & 0xC0) == 0x80;
}

Edit edit_between(Str before, Str after) {
    size_t shorter = MIN(before.len, after.len);
    size_t head = 0;
    while (head < shorter && before.data[head] == after.data[head])
        head++;
    while (head && (is_within_character(before, head) || is_within_character(after, head)))
        head--;
    size_t tail = 0;
    while (head + tail < shorter && before.data[before.len - 1 - tail] == after.data[after.len - 1 - tail])
        tail++;
    while (tail && is_within_character(before, before.len - tail))
        tail--;
    return (Edit){{head, before.len - tail}, str_slice(after, head, after.len - tail)};
}

Span span_trimmed(Str text, Span span) {
    while (span.start < span.end && isspace((unsigned char)text.data[span.start]))
        span.start++;
    while (span.start < span.end && isspace((unsigned char)text.data[span.end - 1]))
        span.end--;
    return span;
}

static int by_place(const void *left, const void *right) {
    Span a = ((const Edit *)left)->span;
    Span b = ((const Edit *)right)->span;
    return a.start != b.start ? ORDER(a.start, b.start) : ORDER(a.end, b.end);
}

bool edits_sort(Edits *edits) {
    LIST_SORT(edits, by_place);
    for (size_t i = 1; i < edits->count; i++)
        if (edits->items[i].span.start < edits->items[i - 1].span.end)
            return false;
    return true;
}
