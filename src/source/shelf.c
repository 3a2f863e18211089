#include "source/shelf.h"

#include "source/lines.h"

enum { MOST_SOURCE_BYTES = 16 << 20 };

const SourceFile *source_parse(Arena *arena, const Grammar *grammar, const char *file, Str text) {
    SourceFile *source = ARENA_NEW(arena, SourceFile, 1);
    *source = (SourceFile){.name = file, .text = text, .root = grammar ? tree_parse(arena, grammar, text) : NULL};
    for (size_t start = 0; start < text.len; start = line_next(text, start))
        LIST_PUSH(arena, &source->line_starts, start);
    return source;
}

const SourceFile *shelf_get(Shelf *shelf, const char *file) {
    const SourceFile *known = map_find(&shelf->files, str_from(file));
    if (known)
        return known;
    Str text;
    Error ignored;
    if (!project_read_current(shelf->arena, shelf->project, file, &text, &ignored) || text.len > MOST_SOURCE_BYTES)
        return NULL;
    Str name = str_copy(shelf->arena, str_from(file));
    const SourceFile *source = source_parse(shelf->arena, shelf->grammar, name.data, text);
    *map_slot(shelf->arena, &shelf->files, name) = (void *)source;
    return source;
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
