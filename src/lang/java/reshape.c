/* Where tree-sitter's Java differs from the common tree: a call has no callee, an `else` no node, and some parts have
 * other roles or none. */
#include "lang/java/java.h"
#include "source/nodes.h"
#include "source/units.h"
#include "source/wrap.h"

static void assign(const Node *node, Role role) {
    if (node)
        ((Node *)node)->role = role;
}

static void wrap_callee(Arena *arena, const Node *call, Wrappers *wrappers) {
    const Node *receiver = node_child(call, ROLE_VALUE);
    const Node *name = node_child(call, ROLE_NAME);
    if (name && receiver)
        LIST_PUSH(arena, wrappers, (Wrapper){receiver, name, NODE_MEMBER, ROLE_CALLEE, receiver->span.start});
    else
        assign(name, ROLE_CALLEE);
}

static void wrap_else(Arena *arena, const Node *branch, Wrappers *wrappers) {
    const Node *body = node_child(branch, ROLE_BODY);
    const Node *other = node_child(branch, ROLE_ALTERNATIVE);
    if (!body || !other)
        return;
    size_t word = other->span.start;
    while (word > body->span.end && !str_starts(str_skip(branch->text, word - branch->span.start), "else"))
        word--;
    assign(other, ROLE_BODY);
    LIST_PUSH(arena, wrappers, (Wrapper){other, other, NODE_ELSE, ROLE_ALTERNATIVE, word});
}

/* As in `case 1 -> "one";`, where the switch has a value. */
static bool gives_switch_its_value(const Node *statement) {
    const Node *block = node_is(statement->parent, NODE_LABEL) ? statement->parent->parent : NULL;
    return block && node_is(block->parent, NODE_SWITCH) && !unit_is(block->parent);
}

static void mend_other(const Node *node) {
    bool is_label = str_starts(node->text, "case") || str_is(node->text, "default");
    if (node_is(node->parent, NODE_CASE) && is_label)
        assign(node, ROLE_VALUE);
    else if (node_is(node->parent, NODE_LIST) && str_starts(node->text, "["))
        assign(node_first(node), ROLE_INDEX);
    else if (node->role == ROLE_PARAMETERS || str_contains(node->text, str_from("::")))
        for (const Node *part = node_first(node); part; part = node_next(part))
            if (part->kind == NODE_NAME)
                assign(part, ROLE_NAME);
}

static void mend(Arena *arena, Node *node, Wrappers *wrappers) {
    switch (node->kind) {
    case NODE_CALL:
        wrap_callee(arena, node, wrappers);
        break;
    case NODE_IF:
        wrap_else(arena, node, wrappers);
        break;
    case NODE_EACH:
        assign(node_child(node, ROLE_NAME), ROLE_LEFT);
        assign(node_child(node, ROLE_VALUE), ROLE_RIGHT);
        break;
    case NODE_INITIALISED:
        assign(node_child(node, ROLE_NAME), ROLE_DECLARATOR);
        break;
    case NODE_STEP:
        assign(node_child(node, ROLE_NONE), ROLE_VALUE);
        break;
    case NODE_FUNCTION:
        assign(node_is(node_first(node), NODE_BLOCK) ? node_first(node) : NULL, ROLE_BODY);
        break;
    case NODE_STATEMENT:
        node->kind = gives_switch_its_value(node) ? NODE_RETURN : node->kind;
        break;
    case NODE_NAME:
        node->role = node->role == ROLE_PARAMETERS ? ROLE_NAME : node->role;
        break;
    case NODE_OTHER:
        mend_other(node);
        break;
    default:
        break;
    }
}

const Node *java_reshape(Arena *arena, Node *root) {
    Wrappers wrappers = {0};
    for (Node *node = root; node < node_end(root); node++)
        mend(arena, node, &wrappers);
    return tree_wrap(arena, root, &wrappers);
}
