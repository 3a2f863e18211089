/* units.h: the pieces of a program that are blamed and changed one at a time. A unit is a simple statement, or the
 * head of a compound one without the statements inside it. */
#pragma once

#include "source/shelf.h"

/* Whether statements stand side by side in it. */
bool node_holds_statements(const Node *node);

bool unit_is(const Node *node);
/* The innermost unit that holds the node; NULL if none does. */
const Node *unit_of(const Node *node);
/* The unit's nodes, itself first, without those of the units inside it. */
Nodes unit_nodes(Arena *arena, const Node *unit);
Nodes units_within(Arena *arena, const Node *region);
/* Those that begin on the line, or else the one that goes on over it. */
Nodes units_on_line(Arena *arena, const SourceFile *source, long line);

/* The function whose body holds the node, and the outermost such; NULL if there is none. */
const Node *function_around(const Node *node);
const Node *outermost_function_around(const Node *node);
/* The outermost function whose body an edit of this span is in, or NULL. */
const Node *function_holding(const SourceFile *source, Span span);
/* What a function, a class, a parameter or a declarator names; NULL if nothing. */
const Node *declared_name(const Node *node);
/* The parameters of a function or of its declarator; NULL if it has none. */
const Node *declared_parameters(const Node *node);
/* The names that a unit gives a value to, or declares. */
Nodes unit_defines(Arena *arena, const Node *unit);
/* A dotted path such as `Class.method`, `outer.inner` or a global's name; empty for other code at the top level. */
const char *unit_element(Arena *arena, const Node *unit);
