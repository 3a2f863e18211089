#include "source/layout.h"

#include "source/lines.h"

bool layout_owns_line(Str text, const Node *statement) {
    size_t start = statement->span.start;
    Str before = str_slice(text, line_start(text, start), start);
    return text_without_bom(before).len == line_indent(text, start).len;
}

/* What a block is indented by, beyond its header; empty if it shares the header's line. */
static Str step_of(Str text, const Node *block) {
    const Node *first = node_first(block);
    if (!first)
        return str_from("");
    return str_skip(line_indent(text, first->span.start), line_indent(text, block->parent->span.start).len);
}

Str layout_step(const Node *root, Str text, const Node *statement) {
    const Node *block = node_above(statement, NODE_BLOCK);
    Str step = step_of(text, block ? block : node_find(root, NODE_BLOCK));
    return step.len ? step : str_from("    ");
}

Str layout_new_line(Arena *arena, Str text, size_t offset) {
    return str_from(str_format(arena, "%s%.*s", line_end_near(text, offset), STR_ARGS(line_indent(text, offset))));
}

bool layout_is_in_string(const Node *root, size_t offset) {
    const Node *node = node_at(root, (Span){offset, offset + 1});
    return node->kind == NODE_STRING || node_above(node, NODE_STRING);
}

Str layout_moved(Arena *arena, const Node *root, Str text, Span span, Str indent) {
    size_t old_depth = line_indent(text, span.start).len;
    Buf out = {.arena = arena};
    for (size_t i = span.start; i < span.end; i++) {
        buf_add_char(&out, text.data[i]);
        bool ends_line = text.data[i] == '\n' && i + 1 < span.end;
        if (!ends_line || text.data[i + 1] == '\n' || text.data[i + 1] == '\r' || layout_is_in_string(root, i))
            continue;
        buf_add(&out, indent);
        i += MIN(old_depth, line_indent(text, i + 1).len);
    }
    return buf_str(&out);
}

Str layout_requoted(Arena *arena, const Node *root, Edit edit) {
    const Node *string = node_above(node_above(node_at(root, edit.span), NODE_HOLE), NODE_STRING);
    if (!string || !str_ends(string->text, "\"") || str_ends(string->text, "\"\"\""))
        return edit.text;
    return str_replace_all(arena, edit.text, str_from("\""), str_from("'"));
}
