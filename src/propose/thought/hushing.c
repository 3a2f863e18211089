/* Any model can stop a crash by ignoring it, and its samples readily agree on that. */
#include "propose/thought/thinking.h"
#include "source/nodes.h"

static bool gives_up(const Node *statement) {
    if (!statement)
        return false;
    const Node *assignment = assignment_in(statement);
    const Node *value = assignment ? node_child(assignment, ROLE_RIGHT) : node_first(statement);
    bool is_constant = !value || is_literal(value);
    return statement->kind == NODE_NOTHING || ((assignment || statement->kind == NODE_RETURN) && is_constant);
}

static size_t count_hushes(const SourceFile *source) {
    size_t count = 0;
    for (const Node *node = source->root; node < node_end(source->root); node++)
        count += node->kind == NODE_CONTINUE || (node->kind == NODE_CATCH && gives_up(last_child(last_child(node))));
    return count;
}

bool hushes_more(const SourceFile *before, const SourceFile *after) {
    return count_hushes(after) > count_hushes(before);
}
