#include "source/compare.h"
#include "source/diff.h"
#include "source/lines.h"

#include <string.h>

typedef struct {
    Buf *out;
    StrList old, new;
    size_t context;
} Writer;

static bool needs_escape(unsigned char byte) {
    return byte < 0x20 || byte == 0x7F || byte == '"' || byte == '\\';
}

static void write_name(Buf *out, const char *marker, const char *side, const char *file) {
    Buf escaped = {.arena = out->arena};
    for (const char *at = file; *at; at++) {
        if (needs_escape((unsigned char)*at))
            buf_format(&escaped, "\\%03o", (unsigned char)*at);
        else
            buf_add_char(&escaped, *at);
    }
    if (escaped.len != strlen(file))
        buf_format(out, "%s \"%s/%s\"\n", marker, side, escaped.data);
    else /* a tab shows where a name with spaces ends */
        buf_format(out, "%s %s/%s%s\n", marker, side, file, strchr(file, ' ') ? "\t" : "");
}

static void write_lines(Buf *out, char mark, const StrList *lines, Span range) {
    for (size_t i = range.start; i < range.end; i++) {
        buf_add_char(out, mark);
        buf_add(out, lines->items[i]);
        if (!str_ends(lines->items[i], "\n"))
            buf_add_text(out, "\n\\ No newline at end of file\n");
    }
}

static void write_range(Buf *out, char mark, size_t start, size_t end) {
    buf_format(out, " %c%zu,%zu", mark, start < end ? start + 1 : start, end - start);
}

static void write_hunk(const Writer *writer, const Change *first, const Change *last) {
    size_t before = MIN(first->old.start, writer->context);
    size_t after = MIN(writer->old.count - last->old.end, writer->context);
    buf_add_text(writer->out, "@@");
    write_range(writer->out, '-', first->old.start - before, last->old.end + after);
    write_range(writer->out, '+', first->new.start - before, last->new.end + after);
    buf_add_text(writer->out, " @@\n");

    size_t written = first->old.start - before;
    for (const Change *change = first; change <= last; change++) {
        write_lines(writer->out, ' ', &writer->old, (Span){written, change->old.start});
        write_lines(writer->out, '-', &writer->old, change->old);
        write_lines(writer->out, '+', &writer->new, change->new);
        written = change->old.end;
    }
    write_lines(writer->out, ' ', &writer->old, (Span){written, written + after});
}

static void write_file(Arena *scratch, Buf *out, const FilePatch *part, size_t context) {
    Writer writer = {out, lines_split(scratch, part->before), lines_split(scratch, patch_after(scratch, part)),
                     context};
    Changes changes = compare_lines(scratch, &writer.old, &writer.new);
    if (changes.count == 0)
        return;
    write_name(out, "---", "a", part->file);
    write_name(out, "+++", "b", part->file);
    size_t first = 0;
    for (size_t i = 0; i < changes.count; i++) {
        if (i + 1 < changes.count && changes.items[i + 1].old.start - changes.items[i].old.end <= 2 * context)
            continue;
        write_hunk(&writer, &changes.items[first], &changes.items[i]);
        first = i + 1;
    }
}

Str diff_write(Arena *arena, const Patch *patch, size_t context) {
    Arena scratch = {0};
    Buf out = {.arena = arena};
    for (size_t i = 0; i < patch->count; i++)
        write_file(&scratch, &out, &patch->items[i], context);
    arena_release(&scratch);
    return buf_str(&out);
}
