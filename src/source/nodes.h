/* nodes.h: questions about a node that its syntax alone answers. */
#pragma once

#include "source/tree.h"

/* The last name in what a call calls: `f` in `a.b.f(x)`. Empty if it is not a call. */
Str call_name(const Node *call);
/* `a.b` in `a.b.f(x)`, or NULL. */
const Node *call_receiver(const Node *call);
/* The assignment that a statement consists of, or NULL. */
const Node *assignment_in(const Node *statement);
/* A node with what is chained onto it: `m.group` is of no use without the `(1).strip()` that follows. */
const Node *whole_chain(const Node *node);
const Node *last_child(const Node *node);
size_t count_children(const Node *node);
bool has_operator(const Node *node, const char *sign);
/* The first node in `region` that is spelled so and is no attribute's or keyword's name, or NULL. */
const Node *find_mention(const Node *region, Str text);
/* The outermost parentheses around a node, or the node. */
const Node *with_parentheses(const Node *node);
const Node *without_parentheses(const Node *node);
/* The one index of `a[i]`; NULL for a slice, several indexes, or another kind of node. */
const Node *sole_index(const Node *node);
bool is_docstring(const Node *statement);
/* Whether it is spelled out in full, with no name or call in it. */
bool is_literal(const Node *node);
/* Whether it is assigned to or deleted, alone or among others. */
bool is_target(const Node *node);
/* Whether only its truth is used. */
bool is_tested(const Node *node);
/* Whether the statement after it is never reached from it. */
bool is_jump(const Node *node);
/* Whether it is a name that stands for a value, and not for a member, a callee, a type or what is being declared. */
bool is_variable(const Node *node);

const Node *previous_sibling(const Node *node);
Nodes children_of(Arena *arena, const Node *node);
/* The nearest loop of the same function whose body holds the node, or NULL. */
const Node *loop_around(const Node *node);
