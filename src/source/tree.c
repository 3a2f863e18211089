#include "source/tree.h"

#include "base/text.h"

#include <limits.h>
#include <string.h>
#include <tree_sitter/api.h>

typedef struct {
    const Grammar *grammar;
    Str source;
    Node *nodes;
    size_t count;
    Node *last; /* the node added last */
} Builder;

static NodeKind kind_of(const Grammar *grammar, TSNode node) {
    if (ts_node_is_error(node) || ts_node_is_missing(node))
        return NODE_ERROR;
    const char *type = ts_node_type(node);
    for (const KindRule *rule = grammar->kinds; rule->type && ts_node_is_named(node); rule++)
        if (strcmp(rule->type, type) == 0)
            return rule->kind;
    return NODE_OTHER;
}

static Role role_of(const Grammar *grammar, const char *field) {
    for (const RoleRule *rule = grammar->roles; field && rule->field; rule++)
        if (strcmp(rule->field, field) == 0)
            return rule->role;
    return ROLE_NONE;
}

static bool is_listed(const char *const *types, TSNode node) {
    for (; types && *types; types++)
        if (strcmp(*types, ts_node_type(node)) == 0)
            return true;
    return false;
}

/* Adds the cursor's node, unless it is punctuation or a comment. */
static bool add_node(Builder *builder, const TSTreeCursor *cursor, Node *parent) {
    TSNode node = ts_tree_cursor_current_node(cursor);
    NodeKind kind = kind_of(builder->grammar, node);
    Role role = role_of(builder->grammar, ts_tree_cursor_current_field_name(cursor));
    bool meaningful = !ts_node_is_extra(node) && !is_listed(builder->grammar->omitted, node);
    if (!ts_node_is_named(node)) {
        role = is_listed(builder->grammar->operators, node) ? ROLE_OPERATOR : role;
        kind = role == ROLE_BODY && kind != NODE_ERROR ? NODE_NOTHING : kind; /* a lone `;` */
        meaningful = role == ROLE_OPERATOR || role == ROLE_BODY;
    }
    if (parent && !meaningful && kind != NODE_ERROR)
        return false;
    Span span = {ts_node_start_byte(node), ts_node_end_byte(node)};
    builder->last = &builder->nodes[builder->count++];
    *builder->last = (Node){kind, role, span, str_slice(builder->source, span.start, span.end), parent, 1};
    return true;
}

static void add_all(Builder *builder, TSTreeCursor *cursor) {
    Node *parent = NULL;
    for (size_t depth = 0;;) {
        bool is_added = add_node(builder, cursor, parent);
        if (is_added && depth == TREE_MOST_DEPTH) {
            builder->last->kind = NODE_OTHER;
        } else if (is_added && ts_tree_cursor_goto_first_child(cursor)) {
            parent = builder->last;
            depth++;
            continue;
        }
        while (!ts_tree_cursor_goto_next_sibling(cursor)) {
            if (!parent)
                return;
            ts_tree_cursor_goto_parent(cursor);
            parent->size = (size_t)(builder->nodes + builder->count - parent);
            parent = parent->parent;
            depth--;
        }
    }
}

static void assign_places(const Grammar *grammar, Node *node) {
    for (const PlaceRule *rule = grammar->places; rule->role != ROLE_NONE; rule++) {
        size_t position = 0;
        for (Node *child = node + 1; node->kind == rule->parent && child < node_end(node); child += child->size)
            if (position++ == rule->position)
                child->role = rule->role;
    }
}

/* The grammars read UTF-8. In any other encoding, a byte beyond ASCII is part of a name or of a text, as a letter is.
 */
static Str readable(Arena *arena, Str source) {
    if (str_equal(str_from(text_valid(arena, source)), source))
        return source;
    Buf letters = {.arena = arena};
    for (size_t i = 0; i < source.len; i++)
        buf_add_char(&letters, (char)((unsigned char)source.data[i] > SCHAR_MAX ? 'x' : source.data[i]));
    return buf_str(&letters);
}

const Node *tree_parse(Arena *arena, const Grammar *grammar, Str source) {
    if (grammar->read)
        return grammar->read(grammar->self, arena, source);
    Str text = readable(arena, grammar->disguise ? grammar->disguise(arena, source) : source);
    TSParser *parser = ts_parser_new();
    ts_parser_set_language(parser, grammar->language());
    TSTree *tree = ts_parser_parse_string(parser, NULL, text.data, (uint32_t)text.len);
    TSNode root = ts_tree_root_node(tree);
    TSTreeCursor cursor = ts_tree_cursor_new(root);

    Builder builder = {grammar, source, ARENA_NEW(arena, Node, ts_node_descendant_count(root)), 0, NULL};
    add_all(&builder, &cursor);
    for (size_t i = 0; i < builder.count; i++)
        assign_places(grammar, &builder.nodes[i]);
    for (size_t i = 0; grammar->refine && i < builder.count; i++)
        builder.nodes[i].kind = grammar->refine(&builder.nodes[i]);

    ts_tree_cursor_delete(&cursor);
    ts_tree_delete(tree);
    ts_parser_delete(parser);
    return grammar->reshape ? grammar->reshape(arena, builder.nodes) : builder.nodes;
}

size_t tree_count_errors(const Grammar *grammar, Str source) {
    if (grammar->count_errors)
        return grammar->count_errors(grammar->self, source);
    Arena scratch = {0};
    const Node *root = tree_parse(&scratch, grammar, source);
    size_t count = 0;
    for (const Node *node = root; node < node_end(root); node++)
        count += node->kind == NODE_ERROR;
    arena_release(&scratch);
    return count;
}

NodeKind refine_by_operator(const Node *node) {
    static const char *const comparisons[] = {"==", "!=", "<", "<=", ">", ">="};
    const Node *sign = node_child(node, ROLE_OPERATOR);
    if (!sign)
        return node->kind;
    for (size_t i = 0; i < COUNT(comparisons); i++)
        if (node->kind == NODE_BINARY && str_is(sign->text, comparisons[i]))
            return NODE_COMPARE;
    if (node->kind == NODE_BINARY && (str_is(sign->text, "&&") || str_is(sign->text, "||")))
        return NODE_LOGICAL;
    if (node->kind == NODE_UNARY && str_is(sign->text, "!"))
        return NODE_NOT;
    return node->kind == NODE_ASSIGN && !str_is(sign->text, "=") ? NODE_UPDATE : node->kind;
}

void grammar_close(const Grammar *grammar) {
    if (grammar && grammar->close)
        grammar->close(grammar->self);
}

const Node *node_end(const Node *node) {
    return node + node->size;
}

const Node *node_first(const Node *node) {
    return node && node->size > 1 ? node + 1 : NULL;
}

const Node *node_next(const Node *node) {
    return node && node->parent && node_end(node) < node_end(node->parent) ? node_end(node) : NULL;
}

const Node *node_child(const Node *node, Role role) {
    const Node *child = node_first(node);
    while (child && child->role != role)
        child = node_next(child);
    return child;
}

const Node *node_above(const Node *node, NodeKind kind) {
    const Node *above = node ? node->parent : NULL;
    while (above && above->kind != kind)
        above = above->parent;
    return above;
}

const Node *node_find(const Node *node, NodeKind kind) {
    for (const Node *inner = node; node && inner < node_end(node); inner++)
        if (inner->kind == kind)
            return inner;
    return NULL;
}

bool node_is(const Node *node, NodeKind kind) {
    return node && node->kind == kind;
}

bool node_within(const Node *node, const Node *ancestor) {
    return node && ancestor && ancestor <= node && node < node_end(ancestor);
}

const Node *node_at(const Node *root, Span span) {
    const Node *deepest = root;
    for (const Node *child = node_first(root); child;) {
        if (span_contains(child->span, span)) {
            deepest = child;
            child = node_first(child);
        } else {
            child = node_next(child);
        }
    }
    return deepest;
}
