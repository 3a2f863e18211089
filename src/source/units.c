#include "source/units.h"

bool node_holds_statements(const Node *node) {
    return node_is(node, NODE_BLOCK) || node_is(node, NODE_FILE) || node_is(node, NODE_CASE) ||
           node_is(node, NODE_SECTION);
}

static bool has_statement_body(const Node *node) {
    static const NodeKind kinds[] = {NODE_IF, NODE_ELSE, NODE_WHILE, NODE_FOR, NODE_EACH, NODE_LABEL};
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (node_is(node, kinds[i]))
            return true;
    return false;
}

bool unit_is(const Node *node) {
    if (!node->parent || node->kind == NODE_BLOCK || node->kind == NODE_SECTION)
        return false;
    if (node_holds_statements(node->parent))
        return node->role == ROLE_NONE || node->role == ROLE_BODY;
    if (node->kind == NODE_FUNCTION || node->kind == NODE_CLASS) /* under a decorator */
        return true;
    return (node->role == ROLE_BODY && has_statement_body(node->parent)) ||
           (node->role == ROLE_ALTERNATIVE && node->kind == NODE_IF);
}

const Node *unit_of(const Node *node) {
    while (node && !unit_is(node))
        node = node->parent;
    return node;
}

Nodes unit_nodes(Arena *arena, const Node *unit) {
    Nodes nodes = {0};
    for (const Node *node = unit; node < node_end(unit);) {
        if (node != unit && (unit_is(node) || node->kind == NODE_BLOCK)) {
            node = node_end(node);
            continue;
        }
        LIST_PUSH(arena, &nodes, node);
        node++;
    }
    return nodes;
}

Nodes units_within(Arena *arena, const Node *region) {
    Nodes units = {0};
    for (const Node *node = region; region && node < node_end(region); node++)
        if (unit_is(node))
            LIST_PUSH(arena, &units, node);
    return units;
}

Nodes units_on_line(Arena *arena, const SourceFile *source, long line) {
    Span span = source_line_span(source, line);
    Nodes units = {0};
    for (const Node *node = source->root; node < node_end(source->root) && node->span.start < span.end;) {
        if (node->span.start >= span.start && unit_is(node))
            LIST_PUSH(arena, &units, node);
        node = node->span.end <= span.start ? node_end(node) : node + 1;
    }
    const Node *around = unit_of(node_at(source->root, (Span){span.start, span.start + 1}));
    if (units.count == 0 && span.start < span.end && around)
        LIST_PUSH(arena, &units, around);
    return units;
}

const Node *function_around(const Node *node) {
    for (; node->parent; node = node->parent)
        if (node->role == ROLE_BODY && node->parent->kind == NODE_FUNCTION)
            return node->parent;
    return NULL;
}

const Node *outermost_function_around(const Node *node) {
    const Node *function = function_around(node);
    while (function && function_around(function))
        function = function_around(function);
    return function;
}

const Node *function_holding(const SourceFile *source, Span span) {
    Span code = span_trimmed(source->text, span);
    return outermost_function_around(node_at(source->root, code.start < code.end ? code : span));
}

const Node *declared_name(const Node *node) {
    while (node && node->kind != NODE_NAME) {
        const Node *inner = node_child(node, ROLE_DECLARATOR);
        inner = inner ? inner : node_child(node, ROLE_NAME);
        bool is_first = node->kind == NODE_PARAMETER || node->kind == NODE_GROUP || node->role == ROLE_NONE;
        node = !inner && is_first && node_first(node) && node_first(node)->role != ROLE_TYPE ? node_first(node) : inner;
    }
    return node;
}

const Node *declared_parameters(const Node *node) {
    while (node && !node_child(node, ROLE_PARAMETERS))
        node = node_child(node, ROLE_DECLARATOR);
    return node_child(node, ROLE_PARAMETERS);
}

static void add_targets(Arena *arena, const Node *target, Nodes *names) {
    if (node_is(target, NODE_NAME))
        LIST_PUSH(arena, names, target);
    if (node_is(target, NODE_TUPLE) || node_is(target, NODE_LIST) || node_is(target, NODE_GROUP))
        for (const Node *part = node_first(target); part; part = node_next(part))
            add_targets(arena, part, names);
}

Nodes unit_defines(Arena *arena, const Node *unit) {
    Nodes names = {0};
    const Node *first = node_first(unit);
    if (unit->kind == NODE_FUNCTION || unit->kind == NODE_CLASS)
        add_targets(arena, declared_name(unit), &names);
    else if (unit->kind == NODE_EACH)
        add_targets(arena, node_child(unit, ROLE_LEFT), &names);
    else if (unit->kind == NODE_MACRO)
        add_targets(arena, node_find(unit, NODE_NAME), &names);
    for (const Node *inner = first; unit->kind == NODE_STATEMENT && node_is(inner, NODE_ASSIGN);
         inner = node_child(inner, ROLE_RIGHT))
        add_targets(arena, node_child(inner, ROLE_LEFT), &names);
    for (const Node *part = first; unit->kind == NODE_DECLARATION && part; part = node_next(part))
        if (part->role == ROLE_DECLARATOR)
            add_targets(arena, declared_name(part), &names);
    return names;
}

static void prepend_name(Arena *arena, const Node *name, const char **path) {
    if (name)
        *path = str_format(arena, "%.*s%s%s", STR_ARGS(name->text), (*path)[0] ? "." : "", *path);
}

const char *unit_element(Arena *arena, const Node *unit) {
    const char *path = "";
    bool is_definition = unit->kind == NODE_FUNCTION || unit->kind == NODE_CLASS;
    Nodes defined = is_definition || function_around(unit) ? (Nodes){0} : unit_defines(arena, unit);
    prepend_name(arena, defined.count ? defined.items[0] : NULL, &path);
    for (const Node *node = unit; node; node = node->parent)
        if (node->kind == NODE_FUNCTION || node->kind == NODE_CLASS)
            prepend_name(arena, declared_name(node), &path);
    return path;
}
