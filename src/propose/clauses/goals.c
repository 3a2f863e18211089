/* A goal that should not be there, or that runs too early or too late. */
#include "propose/clauses/families.h"
#include "propose/clauses/placing.h"

#include <stdlib.h>

static const double PRIOR_OF_DROPPING = 0.03;
static const double PRIOR_OF_BYPASSING = 0.02;
static const double PRIOR_OF_BYPASSING_IN_A_COPY = 0.15;
static const double PRIOR_OF_MOVING = 0.04;
static const double GAIN_OF_BINDING_FIRST = 5;

/* The goal goes, and what it related is one thing. */
static void bypass(const ClauseSite *site, const Variable *gone, const Variable *kept, double prior) {
    Edits edits = {0};
    LIST_PUSH(site->arena, &edits, goals_removed(site, site->unit, site->unit));
    const Node *clause = site->clause->node;
    for (const Node *node = clause; node < node_end(clause); node++)
        if (node->kind == NODE_NAME && str_equal(node->text, gone->first->text) && !node_within(node, site->unit))
            LIST_PUSH(site->arena, &edits, (Edit){node->span, kept->first->text});
    propose_in_clause(site, &edits, prior, "drop a step");
}

static bool is_linked_by(const Node *goal, const Variable *variable) {
    return variable->uses > 1 && term_mentions(goal, variable->first->text);
}

void drop_goals(const ClauseSite *site) {
    const Node *unit = site->unit;
    if (site_is_head(site) || is_cut(unit) || unit->kind == NODE_LOGICAL)
        return;
    Edit edit = goals_removed(site, unit, unit);
    propose_in_clause(site, &(Edits){&edit, 1, 1}, PRIOR_OF_DROPPING, "drop a goal");
    const Clause *clause = site->clause;
    const Variable *end = clause->variables.items + clause->variables.count;
    for (const Variable *kept = clause->variables.items; is_simple_goal(unit) && kept < end; kept++) {
        for (const Variable *gone = kept + 1; is_linked_by(unit, kept) && gone < end; gone++) {
            if (!is_linked_by(unit, gone) || (node_within(gone->first, clause->head) && !site->copy))
                continue;
            double fit = sort_fit(sort_at(clause, kept->first), sort_at(clause, gone->first));
            bypass(site, gone, kept, fit * (site->copy ? PRIOR_OF_BYPASSING_IN_A_COPY : PRIOR_OF_BYPASSING));
        }
    }
}

/* Arithmetic, a comparison or a negation, that uses a variable which `other` may be the one to bind. */
static bool waits_for(const ClauseSite *site, const Node *goal, const Node *other) {
    const Sign *sign = operator_of(site->idioms, goal);
    bool needs_values = goal->kind == NODE_NOT || (sign && !has_operator(goal, "="));
    const Node *from = term_is(goal, "is", 2) ? last_child(goal) : goal;
    for (const Node *node = from; needs_values && node < node_end(from); node++) {
        const Node *first = node->kind == NODE_NAME ? clause_variable(site->clause, node)->first : NULL;
        bool is_unbound = first && (node_within(first, goal) || !term_is(goal, "is", 2));
        if (is_unbound && !term_is_anonymous(node) && term_mentions(other, node->text))
            return true;
    }
    return false;
}

/* Each goal from there to here takes its neighbour's place, so that the layout and the comments stay. */
static void move(const ClauseSite *site, const Nodes *goals, size_t from, size_t to) {
    Edits edits = {0};
    for (size_t i = MIN(from, to); i <= MAX(from, to); i++) {
        size_t source = i == to ? from : from < to ? i + 1 : i - 1;
        LIST_PUSH(site->arena, &edits, (Edit){goals->items[i]->span, goals->items[source]->text});
    }
    double prior = PRIOR_OF_MOVING / (double)labs((long)to - (long)from);
    if (from < to && waits_for(site, goals->items[from], goals->items[to]))
        prior = PRIOR_OF_MOVING * GAIN_OF_BINDING_FIRST;
    propose_in_clause(site, &edits, prior, is_cut(site->unit) ? "move a cut" : "move a goal");
}

void move_goals(const ClauseSite *site) {
    if (site_is_head(site))
        return;
    Nodes goals = children_of(site->arena, site->unit->parent);
    for (size_t from = 0; from < goals.count; from++)
        for (size_t to = 0; goals.items[from] == site->unit && to < goals.count; to++)
            if (to != from)
                move(site, &goals, from, to);
}
