/* Cuts, negation, `,` for `;`, and the braces of a grammar rule. */
#include "propose/clauses/families.h"
#include "propose/clauses/placing.h"

static const double PRIOR_OF_DROPPING_A_CUT = 0.2;
static const double PRIOR_OF_A_CUT = 0.03;
static const double PRIOR_OF_A_CUT_AFTER_A_GUARD = 0.08;
static const double PRIOR_OF_A_LATE_RESULT = 0.03;
static const double PRIOR_OF_NEGATING = 0.04;
static const double PRIOR_OF_AFFIRMING = 0.1;
static const double PRIOR_OF_A_CONNECTIVE = 0.06;
static const double PRIOR_OF_A_DISJUNCTION = 0.015;
static const double PRIOR_OF_SWAPPED_BRANCHES = 0.06;
static const double PRIOR_OF_A_MISSING_ELSE = 0.1;
static const double PRIOR_OF_PARENTHESES = 0.15;
static const double PRIOR_OF_BRACES = 0.5;
static const double PRIOR_OF_ONCE = 0.006;

static bool has_cut(const Node *body) {
    for (const Node *goal = node_first(body); goal; goal = node_next(goal))
        if (is_cut(goal))
            return true;
    return false;
}

static bool is_guard(const ClauseSite *site, const Node *goal) {
    const Sign *sign = operator_of(site->idioms, goal);
    return (sign && sign->opposite) || node_is(goal, NODE_NOT) || term_is(goal, "member", 2);
}

static double prior_of_cut(const ClauseSite *site, Gap gap) {
    const Clause *clause = site->clause;
    const Node *previous = !gap.goal || gap.is_after ? gap.goal : previous_sibling(gap.goal);
    bool is_last_clause = !clause->predicate || clause->position + 1 == clause->predicate->clauses.count;
    double prior = !clause->body || is_guard(site, previous) ? PRIOR_OF_A_CUT_AFTER_A_GUARD : PRIOR_OF_A_CUT;
    if (is_guard(site, gap.goal) && !gap.is_after)
        prior /= 2;
    return prior * (is_last_clause ? 1.0 / 2 : 1) * (has_cut(clause->body) ? PRIOR_OF_A_CUT : 1);
}

/* A clause that commits must not let a wrong answer in its head keep it from being chosen. */
static void unify_after_cut(const ClauseSite *site) {
    Nodes arguments = term_arguments(site->arena, site->clause->head);
    if (arguments.count < 2)
        return;
    const Node *result = arguments.items[arguments.count - 1];
    Str name = fresh_variable(site, str_from("Result"));
    Str goal = site_format(site, "%.*s = %.*s", STR_ARGS(name), STR_ARGS(result->text));
    propose_pair(site, (Edit){result->span, name}, plain_goal_inserted(site, (Gap){site->unit, true}, goal),
                 PRIOR_OF_A_LATE_RESULT, "give the result only after the cut");
}

void change_cuts(const ClauseSite *site) {
    const Node *unit = site->unit;
    if (is_cut(unit)) {
        Edit edit = goals_removed(site, unit, unit);
        propose_in_clause(site, &(Edits){&edit, 1, 1}, PRIOR_OF_DROPPING_A_CUT, "drop a cut");
        unify_after_cut(site);
        return;
    }
    Gaps gaps = gaps_at(site);
    for (const Gap *gap = gaps.items; gap < gaps.items + gaps.count; gap++) {
        Edit edit = goal_inserted(site, *gap, str_from("!"));
        if (!node_above(unit, NODE_CALL) && !node_above(unit, NODE_NOT))
            propose_in_clause(site, &(Edits){&edit, 1, 1}, prior_of_cut(site, *gap), "add a cut");
    }
    if (unit->kind == NODE_CALL && !is_in_grammar(unit))
        propose_text(site, unit, site_format(site, "once(%.*s)", STR_ARGS(unit->text)), PRIOR_OF_ONCE,
                     "take only the first answer");
    if (term_is(unit, "once", 1))
        propose_text(site, unit, last_child(unit)->text, PRIOR_OF_DROPPING_A_CUT, "take every answer");
}

static Edit inserted(size_t at, const char *text) {
    return (Edit){{at, at}, str_from(text)};
}

/* `a, b ; c, d` was meant as `a, (b ; c), d`, or with the parentheses around more. */
static void bracket_alternatives(const ClauseSite *site, const Node *choice) {
    for (const Node *first = node_first(node_first(choice)); first; first = node_next(first))
        for (const Node *last = node_first(last_child(choice)); last; last = node_next(last))
            if (previous_sibling(first) || node_next(last))
                propose_pair(site, inserted(first->span.start, "( "), inserted(last->span.end, " )"),
                             PRIOR_OF_PARENTHESES / (choice->parent == site->clause->body ? 1 : 4), "add parentheses");
}

static void change_connective(const ClauseSite *site, const Node *control) {
    const Node *functor = node_child(control, ROLE_OPERATOR);
    const Node *left = node_first(control);
    const Node *right = last_child(control);
    const Node *condition = left->size > 1 && has_operator(node_first(left), "->") ? node_first(left) : NULL;
    Edit to_and = {{left->span.end, functor->span.end}, str_from(",")};
    if (!condition)
        propose_in_clause(site, &(Edits){&to_and, 1, 1}, PRIOR_OF_A_CONNECTIVE, "require both goals");
    if (has_operator(control, "->")) {
        bool has_else = control->parent->role == ROLE_LEFT;
        Edit otherwise = inserted(control->span.end, is_in_grammar(control) ? " ; []" : " ; true");
        if (!has_else)
            propose_in_clause(site, &(Edits){&otherwise, 1, 1}, PRIOR_OF_A_MISSING_ELSE, "add the missing else");
        propose_text(site, functor, str_from("*->"), PRIOR_OF_ONCE, "keep all the answers of a condition");
        return;
    }
    const Node *then = condition ? last_child(condition) : left;
    propose_pair(site, (Edit){then->span, right->text}, (Edit){right->span, then->text},
                 condition ? PRIOR_OF_SWAPPED_BRANCHES : PRIOR_OF_A_DISJUNCTION, "swap two branches");
    if (condition)
        return;
    bracket_alternatives(site, control);
    for (const Node *goal = node_first(left); node_next(goal); goal = node_next(goal))
        propose_in_clause(site,
                          &(Edits){&(Edit){{goal->span.end, node_next(goal)->span.start}, str_from(" -> ")}, 1, 1},
                          PRIOR_OF_A_CONNECTIVE, "commit to a condition");
}

static void offer_either(const ClauseSite *site, const Node *goal, const Node *next) {
    static const char *const summary = "require only one of two goals";
    Span between = {goal->span.end, next->span.start};
    bool is_whole = !previous_sibling(goal) && !node_next(next) && goal->parent->parent->kind == NODE_GROUP;
    Str text =
        is_whole ? str_from(" ; ") : site_format(site, "( %.*s ; %.*s )", STR_ARGS(goal->text), STR_ARGS(next->text));
    Edit edit = {is_whole ? between : (Span){goal->span.start, next->span.end}, text};
    propose_in_clause(site, &(Edits){&edit, 1, 1}, is_whole ? PRIOR_OF_A_CONNECTIVE * 2 : PRIOR_OF_A_DISJUNCTION,
                      summary);
    if (node_next(next) && (!previous_sibling(goal) || !node_next(node_next(next))))
        propose_in_clause(site, &(Edits){&(Edit){between, str_from(" ; ")}, 1, 1}, PRIOR_OF_A_DISJUNCTION / 4, summary);
}

/* What is no nonterminal needs braces, or is a terminal; and a nonterminal must have none. */
static void change_braces(const ClauseSite *site) {
    const Node *unit = site->unit;
    if (!is_simple_goal(unit) || program_callee(site->program, unit) || !is_in_grammar(site->clause->node))
        return;
    const Node *braces = unit->parent->parent;
    bool is_alone = braces->kind == NODE_SET && !previous_sibling(unit) && !node_next(unit);
    if (is_alone && program_find(site->program, term_functor(unit)->text, term_arity(unit), true))
        propose_text(site, braces, unit->text, PRIOR_OF_BRACES, "take a nonterminal out of its braces");
    if (!is_in_grammar(unit))
        return;
    propose_text(site, unit, site_format(site, "{ %.*s }", STR_ARGS(unit->text)), PRIOR_OF_BRACES,
                 "put a goal in braces");
    if (unit->kind == NODE_ATOM)
        propose_text(site, unit, site_format(site, "[%.*s]", STR_ARGS(unit->text)), PRIOR_OF_BRACES / 2,
                     "make a word a terminal");
}

void change_control(const ClauseSite *site) {
    const Node *unit = site->unit;
    if (site_is_head(site) || is_cut(unit))
        return;
    if (unit->kind == NODE_LOGICAL) {
        change_connective(site, unit);
        return;
    }
    change_braces(site);
    bool is_negation = unit->kind == NODE_NOT || term_is(unit, "not", 1);
    if (!term_is(unit, "is", 2))
        propose_text(site, unit, goal_negated(site, unit), is_negation ? PRIOR_OF_AFFIRMING : PRIOR_OF_NEGATING,
                     is_negation ? "drop a negation" : "negate a goal");
    if (node_next(unit) && !is_cut(node_next(unit)))
        offer_either(site, unit, node_next(unit));
}
