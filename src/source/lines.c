#include "source/lines.h"

#include <string.h>

StrList lines_split(Arena *arena, Str text) {
    StrList lines = {0};
    for (size_t start = 0; start < text.len;) {
        size_t next = line_next(text, start);
        LIST_PUSH(arena, &lines, str_slice(text, start, next));
        start = next;
    }
    return lines;
}

Str line_without_end(Str line) {
    if (str_ends(line, "\n"))
        line.len--;
    if (str_ends(line, "\r"))
        line.len--;
    return line;
}

size_t line_start(Str text, size_t offset) {
    while (offset > 0 && text.data[offset - 1] != '\n')
        offset--;
    return offset;
}

size_t line_next(Str text, size_t offset) {
    while (offset < text.len && text.data[offset] != '\n')
        offset++;
    return offset < text.len ? offset + 1 : text.len;
}

Str line_indent(Str text, size_t offset) {
    size_t start = line_start(text, offset);
    size_t end = start;
    while (end < text.len && (text.data[end] == ' ' || text.data[end] == '\t'))
        end++;
    return str_slice(text, start, end);
}

const char *line_end_near(Str text, size_t offset) {
    Str through_line = str_slice(text, 0, line_next(text, offset));
    if (!str_ends(through_line, "\n"))
        through_line.len = line_start(text, offset);
    return str_ends(through_line, "\r\n") ? "\r\n" : "\n";
}

Str text_without_bom(Str text) {
    return str_starts(text, "\xEF\xBB\xBF") ? str_skip(text, 3) : text;
}

bool line_is_comment(Str line) {
    line = str_trim(line);
    return str_starts(line, "# ") || str_is(line, "#") || (line.len && strchr("%/*@", line.data[0]));
}

size_t line_preface(Str text, size_t line) {
    while (line && line_is_comment(str_slice(text, line_start(text, line - 1), line)))
        line = line_start(text, line - 1);
    return line;
}

Str lines_dedent(Arena *arena, Str text) {
    StrList lines = lines_split(arena, text);
    size_t common = SIZE_MAX;
    for (size_t i = 0; i < lines.count; i++)
        if (str_trim(lines.items[i]).len)
            common = MIN(common, line_indent(lines.items[i], 0).len);
    Buf result = {.arena = arena};
    for (size_t i = 0; i < lines.count; i++)
        buf_add(&result, str_skip(lines.items[i], MIN(common, line_indent(lines.items[i], 0).len)));
    return buf_str(&result);
}
