/* writing.h: putting terms together, with parentheses only where the language's precedence calls for them. */
#pragma once

#include "propose/mutations/spot.h"

enum { MOST_HOLES = 3 };

/* NULL if the language has no such operator. */
/* The first operator of a node, or NULL. */
const Sign *sign_of(const Spot *spot, const Node *node);

/* By the compiler's word: the object itself, a constant, or a member of a class. None is worth a test for null. */
bool is_constant_name(const Spot *spot, const Node *node);
bool term_is_new_object(Term term);

Term term_of(const Spot *spot, const Node *node);
Term term_atom(Str text);
/* The loosest grip that can take a node's place without parentheses. */
int grip_around(const Spot *spot, const Node *node);
Str term_within(const Spot *spot, Term term, int loosest);

/* Fills the holes of a pattern; see Pattern. A newline and a tab are as in a Form, at the spot's unit. */
Term write_pattern(const Spot *spot, const char *pattern, const Term holes[MOST_HOLES]);
#define WRITE(spot, pattern, ...) write_pattern((spot), (pattern), (const Term[MOST_HOLES]){__VA_ARGS__})
#define WRITE_FORM(spot, form, ...) WRITE((spot), (spot)->spelling->forms[form].pattern, __VA_ARGS__)
/* For a form with no holes. */
Str write_plain(const Spot *spot, FormName form);

/* With its package before each class that the file does not import. */
Str write_qualified(const Spot *spot, Str code);

Term write_negation(const Spot *spot, const Node *test);
