/* focus.h: from a suspect's span to the operation that raised. */
#pragma once

#include "propose/crashes/site.h"

/* One operation where the span or the values single it out; otherwise all in the statement that may have raised. */
Nodes focus_operations(const Site *site, Span span);

/* The tests that led to an assertion's failure or to a throw: its own, or those of its `if` up to its branch. */
Nodes focus_deciding_tests(const Site *site, const Node *refusal);
/* The whole `if` of which a statement is directly in a branch, or NULL. */
const Node *focus_branching(const Node *statement);

const Node *focus_statement(const Node *node);
/* The function whose `return` would end this code, or NULL. */
const Node *focus_function(const Node *node);
