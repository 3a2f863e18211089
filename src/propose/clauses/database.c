/* A fact that is asserted beside the old one that it should replace, and one that is retracted where it should only be
 * looked up. */
#include "propose/clauses/families.h"
#include "propose/clauses/placing.h"

static const double PRIOR_OF_RETRACTING = 0.25;
static const double PRIOR_OF_KEEPING = 0.1;
static const double PRIOR_OF_CLEARING = 0.05;

static const Node *asserted_by(const Node *goal) {
    bool asserts = term_is(goal, "assert", 1) || term_is(goal, "asserta", 1) || term_is(goal, "assertz", 1);
    return asserts && last_child(goal)->kind == NODE_CALL ? last_child(goal) : NULL;
}

static bool is_asserted_later(const ClauseSite *site, const Node *goal) {
    for (const Node *node = node_end(goal); node < node_end(site->clause->node); node++) {
        const Node *fact = is_goal(node) ? asserted_by(node) : NULL;
        if (fact && term_arity(fact) == term_arity(goal) &&
            str_equal(term_functor(fact)->text, term_functor(goal)->text))
            return true;
    }
    return false;
}

/* The first arguments are taken for the fact's key. */
static void clear_before(const ClauseSite *site, const Node *fact) {
    Nodes arguments = term_arguments(site->arena, fact);
    for (size_t keys = 0; keys <= arguments.count; keys++) {
        Buf goal = {.arena = site->arena};
        buf_format(&goal, "retractall(%.*s", STR_ARGS(term_functor(fact)->text));
        for (size_t i = 0; i < arguments.count; i++) {
            buf_add_text(&goal, i ? ", " : "(");
            buf_add(&goal, i < keys ? arguments.items[i]->text : str_from("_"));
        }
        buf_add_text(&goal, "))");
        Edit edit = plain_goal_inserted(site, (Gap){site->unit, false}, buf_str(&goal));
        double prior = keys + 1 == arguments.count ? PRIOR_OF_CLEARING * 2 : PRIOR_OF_CLEARING / 2;
        propose_in_clause(site, &(Edits){&edit, 1, 1}, prior, "retract the old fact");
    }
}

void change_database_goals(const ClauseSite *site) {
    const Node *unit = site->unit;
    if (!is_simple_goal(unit) || is_in_grammar(unit))
        return;
    if (asserted_by(unit))
        clear_before(site, asserted_by(unit));
    else if (term_is(unit, "retract", 1))
        propose_text(site, unit, last_child(unit)->text, PRIOR_OF_KEEPING, "keep a fact that is looked up");
    else if (is_asserted_later(site, unit))
        propose_text(site, unit, site_format(site, "retract(%.*s)", STR_ARGS(unit->text)), PRIOR_OF_RETRACTING,
                     "retract the old fact");
}
