/* site.h: one suspect goal or head, and how a change to it is proposed. */
#pragma once

#include "propose/clauses/program.h"
#include "propose/mutations.h"

/* Changes are made to a copy of the clause, which is then added beside it. */
typedef struct {
    Edits edits; /* what every such copy has changed already */
    double weight;
    bool goes_last;
} Copy;

typedef struct {
    Arena *arena; /* only for as long as the site is worked on */
    Program *program;
    const Idioms *idioms;
    const Clause *clause;
    Str text; /* of the file */
    const Node *unit;
    Nodes nodes;       /* the unit's own */
    size_t singletons; /* in the clause */
    const Copy *copy;  /* or NULL */
    const char *family, *mistake;
    const Demand *demand;
} ClauseSite;

ClauseSite site_in_clause(Arena *arena, Program *program, const Clause *clause, const Node *unit, const Demand *demand);
bool site_is_head(const ClauseSite *site);
/* Whether a change with this prior could be due in this round. Asking first spares the work of spelling it. */
bool site_may_want(const ClauseSite *site, double prior);
Str site_format(const ClauseSite *site, const char *format, ...) PRINTF_LIKE(2);
/* A name like `stem` that the clause does not use. */
Str fresh_variable(const ClauseSite *site, Str stem);

/* `prior` is the chance that this is the fix, if the fault is in this unit; it is raised for a change that leaves fewer
 * singleton variables, and lowered for more. `summary` must be a constant. The edits must lie within the clause, in
 * any order; where they overlap, nothing is proposed. */
void propose_in_clause(const ClauseSite *site, const Edits *edits, double prior, const char *summary);
void propose_text(const ClauseSite *site, const Node *node, Str text, double prior, const char *summary);
void propose_pair(const ClauseSite *site, Edit first, Edit second, double prior, const char *summary);
/* Also at the node's likes in the clause, and in the predicate: mistakes get copied. */
void propose_everywhere(const ClauseSite *site, const Node *node, Str text, double prior, const char *summary);
/* For edits anywhere in the clause's file. The prior is taken as it is. */
void propose_in_file(const ClauseSite *site, const Edits *edits, double prior, const char *summary);
/* A whole new clause, before or after `neighbour`, which must be in the same file. */
void propose_clause(const ClauseSite *site, const Clause *neighbour, bool is_after, Str text, double prior,
                    const char *summary);
