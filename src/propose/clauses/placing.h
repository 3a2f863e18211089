/* placing.h: the edits that put a goal in or take one out, laid out like the goals around it. */
#pragma once

#include "propose/clauses/site.h"

/* A place between goals. */
typedef struct {
    const Node *goal; /* NULL for the body that a fact does not have yet */
    bool is_after;
} Gap;

/* The gaps that belong to a site: the one before its goal, and after it if it is the last; or a fact's. */
typedef LIST(Gap) Gaps;
Gaps gaps_at(const ClauseSite *site);
size_t gap_offset(const ClauseSite *site, Gap gap);

Edit goal_inserted(const ClauseSite *site, Gap gap, Str goal);
/* The same for an ordinary goal, which a grammar rule needs braces around. */
Edit plain_goal_inserted(const ClauseSite *site, Gap gap, Str goal);
/* The goals from `first` to `last` of one block. */
Edit goals_removed(const ClauseSite *site, const Node *first, const Node *last);
/* What comes between the head and the first goal of a new rule, and between its goals. */
Str rule_indent(const ClauseSite *site);

/* An operator in the place of another, with the blanks that keep it a token. */
Str operator_spelled(const ClauseSite *site, const Node *old, Str text);
/* A goal that succeeds where this one fails. */
Str goal_negated(const ClauseSite *site, const Node *goal);
