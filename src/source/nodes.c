#include "source/nodes.h"

const Node *with_parentheses(const Node *node) {
    while (node_is(node->parent, NODE_GROUP))
        node = node->parent;
    return node;
}

const Node *without_parentheses(const Node *node) {
    while (node_is(node, NODE_GROUP) && node_first(node))
        node = node_first(node);
    return node;
}

Str call_name(const Node *call) {
    const Node *callee = node_child(call, ROLE_CALLEE);
    if (node_is(callee, NODE_MEMBER))
        callee = node_child(callee, ROLE_NAME);
    return node_is(callee, NODE_NAME) ? callee->text : str_from("");
}

const Node *call_receiver(const Node *call) {
    const Node *callee = node_child(call, ROLE_CALLEE);
    return node_is(callee, NODE_MEMBER) ? node_child(callee, ROLE_VALUE) : NULL;
}

const Node *assignment_in(const Node *statement) {
    const Node *inner = node_is(statement, NODE_STATEMENT) ? node_first(statement) : NULL;
    return node_is(inner, NODE_ASSIGN) && node_child(inner, ROLE_LEFT) && node_child(inner, ROLE_RIGHT) ? inner : NULL;
}

const Node *whole_chain(const Node *node) {
    for (;;) {
        const Node *outer = with_parentheses(node);
        bool is_receiver =
            outer->role == ROLE_VALUE && (node_is(outer->parent, NODE_MEMBER) || node_is(outer->parent, NODE_INDEX));
        if (!is_receiver && outer->role != ROLE_CALLEE)
            return node;
        node = outer->parent;
    }
}

const Node *last_child(const Node *node) {
    const Node *last = node_first(node);
    while (node_next(last))
        last = node_next(last);
    return last;
}

size_t count_children(const Node *node) {
    size_t count = 0;
    for (const Node *child = node_first(node); child; child = node_next(child))
        count++;
    return count;
}

bool has_operator(const Node *node, const char *sign) {
    const Node *own = node_child(node, ROLE_OPERATOR);
    return own && str_is(own->text, sign);
}

const Node *find_mention(const Node *region, Str text) {
    for (const Node *node = region; region && node < node_end(region); node++)
        if (node->role != ROLE_NAME && str_equal(node->text, text))
            return node;
    return NULL;
}

const Node *sole_index(const Node *node) {
    const Node *index = node_is(node, NODE_INDEX) ? node_child(node, ROLE_INDEX) : NULL;
    return node_is(index, NODE_SLICE) || node_next(index) ? NULL : index;
}

bool is_literal(const Node *node) {
    return node && !node_find(node, NODE_NAME) && !node_find(node, NODE_TYPE) && !node_find(node, NODE_YIELD);
}

bool is_target(const Node *node) {
    while (node_is(node->parent, NODE_TUPLE) || node_is(node->parent, NODE_LIST) || node_is(node->parent, NODE_GROUP))
        node = node->parent;
    const Node *parent = node->parent;
    bool binds = node_is(parent, NODE_ASSIGN) || node_is(parent, NODE_UPDATE) || node_is(parent, NODE_EACH);
    return (binds && node->role == ROLE_LEFT) || node_is(parent, NODE_DELETE);
}

bool is_tested(const Node *node) {
    node = with_parentheses(node);
    if (node_is(node->parent, NODE_LOGICAL))
        return node->role == ROLE_LEFT || is_tested(node->parent);
    return node->role == ROLE_CONDITION || node_is(node->parent, NODE_NOT);
}

const Node *previous_sibling(const Node *node) {
    const Node *previous = node_first(node->parent);
    while (previous && node_next(previous) != node)
        previous = node_next(previous);
    return previous;
}

Nodes children_of(Arena *arena, const Node *node) {
    Nodes children = {0};
    for (const Node *child = node_first(node); child; child = node_next(child))
        LIST_PUSH(arena, &children, child);
    return children;
}

const Node *loop_around(const Node *node) {
    for (; node->parent && node->parent->kind != NODE_FUNCTION; node = node->parent) {
        NodeKind kind = node->parent->kind;
        if (node->role == ROLE_BODY && (kind == NODE_EACH || kind == NODE_WHILE || kind == NODE_FOR))
            return node->parent;
    }
    return NULL;
}

bool is_jump(const Node *node) {
    return node_is(node, NODE_RETURN) || node_is(node, NODE_THROW) || node_is(node, NODE_BREAK) ||
           node_is(node, NODE_CONTINUE) || node_is(node, NODE_JUMP);
}

bool is_variable(const Node *node) {
    if (!node_is(node, NODE_NAME) || node->role == ROLE_NAME || node->role == ROLE_CALLEE)
        return false;
    return node->role != ROLE_TYPE && node->role != ROLE_DECLARATOR;
}

bool is_docstring(const Node *statement) {
    return node_is(statement, NODE_STATEMENT) && node_is(node_first(statement), NODE_STRING);
}
