/* site.h: one place where a template may apply, and the questions that templates ask about it. */
#pragma once

#include "parts/candidate.h"
#include "parts/spelling.h"
#include "source/nodes.h"

typedef LIST(const Value *) Values;

typedef struct {
    Arena *arena;
    const Spelling *spelling;
    const Evidence *evidence;
    Fault fault;
    const Frame *frame; /* or NULL */
    bool is_caller;     /* the exception came out of more of the project's code */
    Values culprits;    /* the values that were at fault where it was raised */

    const char *file;
    Str source;
    const Node *root;
    const Node *focus;     /* the operation that raised */
    const Node *statement; /* that holds it */
    const Node *function;  /* that holds it; NULL in a lambda, a class's body or the module's */

    const char *family;
    const char *idea; /* see Candidate */
    bool confined;    /* see Candidate */
    double weight;    /* scales the priors of what is proposed here */
    Candidates *out;
} Site;

/* What a node gave at the crash, or NULL if that is not known. */
const Value *site_value(const Site *site, const Node *node);
/* The kind of that value, or else what the syntax shows; VALUE_OBJECT if neither says. */
ValueKind site_kind(const Site *site, const Node *node);

/* What an operation works on: a call's arguments, an operator's sides, what is indexed or iterated. */
Nodes site_operands(const Site *site, const Node *operation);
/* The names of the function's parameters. */
Nodes site_parameters(const Site *site, const Node *function);
/* The parameter of the enclosing function that `node` names, or NULL. */
const Node *site_parameter(const Site *site, const Node *node);

/* Whether the function names the same variable again, after `point`. */
bool site_uses_later(const Site *site, const Node *variable, const Node *point);
/* Whether evaluating it once more changes nothing. */
bool site_is_pure(const Site *site, const Node *node);
/* Whether what it gives is assigned to, deleted or changed in place, so that a stand-in would lose the change. */
bool site_is_written(const Site *site, const Node *node);

/* The nodes of a kind in the site's function, or at the top level, and not in a function within it. */
Nodes site_own_nodes(const Site *site, NodeKind kind);
/* The same site, for proposing at another statement. */
Site site_at(const Site *site, const Node *statement);

/* The same site, for patches whose idea is to use `value` for `what`. */
Site site_with_idea(const Site *site, const char *what, Str value);

/* How this file can name a type: it is built in, or the file names it already. Empty if it cannot. */
Str site_type_name(const Site *site, const char *type);
/* How to name the exception, or its nearest base, in a catch. Empty if only a catch-all would do. */
Str site_catchable(const Site *site);
