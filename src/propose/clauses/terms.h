/* terms.h: questions about a term or a goal that its syntax alone answers. */
#pragma once

#include "parts/idioms.h"
#include "source/nodes.h"

/* The atom that names a compound, an operator term or an atom; NULL for any other term. */
const Node *term_functor(const Node *term);
Nodes term_arguments(Arena *arena, const Node *term);
size_t term_arity(const Node *term);
bool term_is(const Node *term, const char *name, size_t arity);
/* Whether it stands for a value: it is no goal, head, functor or block. */
bool term_is_data(const Node *node);
bool term_is_anonymous(const Node *node);
bool term_is_empty_list(const Node *node);
bool term_mentions(const Node *term, Str variable);

bool is_goal(const Node *node);
/* A goal that calls a predicate, and is not made of other goals. */
bool is_simple_goal(const Node *node);
bool is_cut(const Node *node);
/* Whether goals in this place are those of a grammar rule, outside its braces. */
bool is_in_grammar(const Node *node);

/* The row for an operator term, or NULL. */
const Sign *operator_of(const Idioms *idioms, const Node *term);
/* Whether Prolog works the term out as a number. */
bool is_evaluated(const Idioms *idioms, const Node *term);
/* How loosely a term holds together, and the loosest that may stand in a term's place. */
int grip_of(const Idioms *idioms, const Node *term);
int grip_at(const Idioms *idioms, const Node *place);
Str text_within(Arena *arena, Str text, int grip, int loosest);

/* Where a text has variables, outside its quotes and comments. */
typedef LIST(Span) Spans;
Spans variables_in(Arena *arena, Str text);
/* Those that have a name without an underscore before it, and occur once. */
Spans singletons_in(Arena *arena, Str text);
