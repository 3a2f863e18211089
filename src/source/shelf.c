#include "source/shelf.h"

#include "source/lines.h"

const SourceFile *source_parse(Arena *arena, const Grammar *grammar, const char *file, Str text) {
    SourceFile *source = ARENA_NEW(arena, SourceFile, 1);
    *source = (SourceFile){.name = file, .text = text, .root = grammar ? tree_parse(arena, grammar, text) : NULL};
    for (size_t start = 0; start < text.len; start = line_next(text, start))
        LIST_PUSH(arena, &source->line_starts, start);
    return source;
}

static const SourceFile *read_source(Shelf *shelf, const char *file) {
    Arena own = {0};
    Str text;
    bool is_read = project_read_current(&own, shelf->project, file, &text, &(Error){0}) && text.len <= SHELF_MOST_BYTES;
    if (is_read)
        arena_adopt(shelf->arena, &own);
    arena_release(&own);
    return is_read ? source_parse(shelf->arena, shelf->grammar, file, text) : NULL;
}

const SourceFile *shelf_get(Shelf *shelf, const char *file) {
    static const SourceFile missing;
    const SourceFile *source = map_find(&shelf->files, str_from(file));
    if (!source) {
        Str name = str_copy(shelf->arena, str_from(file));
        source = read_source(shelf, name.data);
        source = source ? source : &missing;
        *map_slot(shelf->arena, &shelf->files, name) = (void *)source;
    }
    return source == &missing ? NULL : source;
}

long source_line_at(const SourceFile *source, size_t offset) {
    size_t low = 0;
    size_t high = source->line_starts.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (source->line_starts.items[middle] <= offset)
            low = middle;
        else
            high = middle;
    }
    return (long)low + 1;
}

Span source_line_span(const SourceFile *source, long line) {
    if (line < 1 || (size_t)line > source->line_starts.count)
        return (Span){source->text.len, source->text.len};
    size_t start = source->line_starts.items[line - 1];
    Str whole = line_without_end(str_slice(source->text, start, line_next(source->text, start)));
    size_t mark = whole.len - text_without_bom(whole).len;
    return (Span){start + mark + line_indent(source->text, start).len, start + whole.len};
}
