#include "source/wrap.h"

/* What becomes of an old node. */
typedef struct {
    const Wrapper *run; /* that it is in, or NULL */
    Node *copy, *wrapper;
} Fate;

static Node wrapper_node(const Wrapper *wrapper, Node *parent) {
    Span span = {wrapper->start, wrapper->last->span.end};
    Str text = str_slice(parent->text, span.start - parent->span.start, span.end - parent->span.start);
    return (Node){wrapper->kind, wrapper->role, span, text, parent, 1};
}

const Node *tree_wrap(Arena *arena, const Node *root, const Wrappers *wrappers) {
    Arena scratch = {0};
    Fate *fates = ARENA_NEW(&scratch, Fate, root->size);
    for (const Wrapper *run = wrappers->items; run < wrappers->items + wrappers->count; run++)
        for (const Node *node = run->first; node && node <= run->last; node = node_next(node))
            fates[node - root].run = run;

    Node *nodes = ARENA_NEW(arena, Node, root->size + wrappers->count);
    size_t count = 0;
    for (const Node *node = root; node < node_end(root); node++) {
        Fate *fate = &fates[node - root];
        Node *parent = node->parent ? fates[node->parent - root].copy : NULL;
        if (parent && fate->run && fate->run->first == node) {
            fate->wrapper = &nodes[count++];
            *fate->wrapper = wrapper_node(fate->run, parent);
        }
        parent = fate->run ? fates[fate->run->first - root].wrapper : parent;
        fate->copy = &nodes[count++];
        *fate->copy = (Node){node->kind, node->role, node->span, node->text, parent, 1};
    }
    for (size_t i = count; i-- > 0;)
        if (nodes[i].parent)
            nodes[i].parent->size += nodes[i].size;
    arena_release(&scratch);
    return nodes;
}
