/* focus.h: from a suspect's span to the operation that raised. */
#pragma once

#include "propose/templates/site.h"

/* One operation where the span or the values single it out; otherwise all in the statement that may have raised. */
Nodes focus_operations(const Site *site, Span span);

const Node *focus_statement(const Node *node);
/* The function whose `return` would end this code, or NULL. */
const Node *focus_function(const Node *node);
