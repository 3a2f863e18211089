#include "source/patch.h"

#include <stdlib.h>
#include <string.h>

Str patch_after(Arena *arena, const FilePatch *part) {
    return edits_apply(arena, part->before, &part->edits);
}

void patch_add_change(Arena *arena, Patch *patch, const char *file, Str before, Str after) {
    if (str_equal(before, after))
        return;
    FilePatch part = {.file = file, .before = before};
    LIST_PUSH(arena, &part.edits, edit_between(before, after));
    LIST_PUSH(arena, patch, part);
}

const FilePatch *patch_find(const Patch *patch, const char *file) {
    for (size_t i = 0; i < patch->count; i++)
        if (strcmp(patch->items[i].file, file) == 0)
            return &patch->items[i];
    return NULL;
}

static int by_file(const void *a, const void *b) {
    return strcmp(((const FilePatch *)a)->file, ((const FilePatch *)b)->file);
}

Str patch_key(Arena *arena, const Patch *patch) {
    Arena scratch = {0};
    FilePatch *parts = ARENA_NEW(&scratch, FilePatch, patch->count);
    for (size_t i = 0; i < patch->count; i++)
        parts[i] = patch->items[i];
    qsort(parts, patch->count, sizeof *parts, by_file);

    Buf key = {.arena = arena};
    for (size_t i = 0; i < patch->count; i++) {
        Edit edit = edit_between(parts[i].before, patch_after(&scratch, &parts[i]));
        buf_format(&key, "%s\n%zu %zu %zu\n", parts[i].file, edit.span.start, edit.span.end, edit.text.len);
        buf_add(&key, edit.text);
    }
    arena_release(&scratch);
    return buf_str(&key);
}

size_t patch_size(const Patch *patch) {
    size_t size = 0;
    for (size_t i = 0; i < patch->count; i++) {
        const Edits *edits = &patch->items[i].edits;
        for (size_t j = 0; j < edits->count; j++)
            size += edits->items[j].span.end - edits->items[j].span.start + edits->items[j].text.len;
    }
    return size;
}
