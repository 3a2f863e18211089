/* wrap.h: new nodes around runs of siblings, for a grammar that lacks a node of the common tree. */
#pragma once

#include "source/tree.h"

typedef struct {
    const Node *first, *last;
    NodeKind kind;
    Role role;
    size_t start; /* of its span, within its parent's; it ends where `last` does */
} Wrapper;
typedef LIST(Wrapper) Wrappers;

/* A copy of the tree. No node may be in two runs. */
const Node *tree_wrap(Arena *arena, const Node *root, const Wrappers *wrappers);
