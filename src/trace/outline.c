#include "trace/outline.h"

#include "base/text.h"
#include "source/nodes.h"
#include "source/units.h"

#include <ctype.h>

enum { MOST_CODE_BYTES = 160, MOST_LINES = 1 << 22, TAB_COLUMNS = 4 };

static const char *code_of_lines(Arena *arena, const SourceFile *source, long first, long last) {
    Buf code = {.arena = arena};
    for (long line = first; line <= last && code.len <= MOST_CODE_BYTES; line++) {
        Span span = source_line_span(source, line);
        Str text = str_trim(str_slice(source->text, span.start, span.end));
        if (text.len && (line == first || text.data[0] != '#'))
            buf_format(&code, "%s%.*s", code.len ? " " : "", STR_ARGS(text));
    }
    Str whole = buf_str(&code);
    if (whole.len <= MOST_CODE_BYTES)
        return text_valid(arena, whole);
    return str_format(arena, "%s...", text_valid(arena, (Str){whole.data, MOST_CODE_BYTES}));
}

static bool is_loop(const Node *node) {
    return (node->kind == NODE_WHILE || node->kind == NODE_EACH) && unit_is(node);
}

static void add_loops_around(Arena *arena, const Node *node, Nodes *loops) {
    const Node *parent = node->parent;
    bool is_body = node->role == ROLE_BODY;
    if (!parent || (is_body && (parent->kind == NODE_FUNCTION || parent->kind == NODE_CLASS)))
        return;
    add_loops_around(arena, parent, loops);
    if (is_body && is_loop(parent))
        LIST_PUSH(arena, loops, parent);
}

static long last_line_of(const SourceFile *source, const Node *node) {
    return source_line_at(source, node->span.end - (node->span.end > node->span.start));
}

/* An `except` or an `else` is no unit, and stands for itself. */
static const Node *statement_at(const SourceFile *source, long line) {
    Span span = source_line_span(source, line);
    const Node *node = span.start < span.end ? node_at(source->root, (Span){span.start, span.start + 1}) : NULL;
    while (node && !unit_is(node) && !(node->parent && node_is(last_child(node), NODE_BLOCK)))
        node = node->parent;
    return node;
}

static void describe(FrameOutline *outline, const Node *node, Statement *statement) {
    const SourceFile *source = outline->source;
    const Node *block = node_find(node, NODE_BLOCK);
    const Node *end_of_head = block ? previous_sibling(block) : node;
    long first = source_line_at(source, node->span.start);
    long last = end_of_head ? last_line_of(source, end_of_head) : first;
    add_loops_around(outline->arena, node, &statement->loops);
    if (statement->first_line < first || statement->first_line > last)
        return;
    statement->first_line = first;
    statement->last_line = last;
    statement->last_inner_line = last_line_of(source, node);
    statement->is_loop = is_loop(node);
    if (statement->is_loop)
        LIST_PUSH(outline->arena, &statement->loops, node);
}

static size_t indent_of(const SourceFile *source, long line) {
    size_t columns = 0;
    size_t end = source_line_span(source, line).start;
    for (size_t at = end; at > 0 && isblank((unsigned char)source->text.data[at - 1]); at--)
        columns += source->text.data[at - 1] == '\t' ? TAB_COLUMNS : 1;
    return columns;
}

static const Statement *make_statement(FrameOutline *outline, long line) {
    const SourceFile *source = outline->source;
    Statement *statement = ARENA_NEW(outline->arena, Statement, 1);
    *statement = (Statement){.first_line = line, .last_line = line, .last_inner_line = line, .code = ""};
    const Node *node = source ? statement_at(source, line) : NULL;
    if (node)
        describe(outline, node, statement);
    if (statement->first_line < line)
        return outline_at(outline, statement->first_line);
    if (source) {
        statement->code = code_of_lines(outline->arena, source, statement->first_line, statement->last_line);
        statement->indent = indent_of(source, statement->first_line);
    }
    return statement;
}

const Statement *outline_at(FrameOutline *outline, long line) {
    size_t index = (size_t)MIN(MAX(line, 0), MOST_LINES);
    while (outline->by_line.count <= index)
        LIST_PUSH(outline->arena, &outline->by_line, NULL);
    if (!outline->by_line.items[index])
        outline->by_line.items[index] = make_statement(outline, (long)index);
    return outline->by_line.items[index];
}
