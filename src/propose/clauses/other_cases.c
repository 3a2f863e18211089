/* A missing clause is mostly like one that is there. So a clause is copied with its guard turned round, and the other
 * families make one more change to the copy. */
#include "propose/clauses/families.h"
#include "propose/clauses/placing.h"
#include "source/units.h"

/* A copy's prior is its weight times that of the further change, or times UNCHANGED. */
static const double WEIGHT_OF_THE_OPPOSITE = 1;
static const double WEIGHT_OF_AN_END = 0.6;
static const double WEIGHT_OF_A_PLAIN_COPY = 0.15;
static const double UNCHANGED = 0.08;
static const double FOR_EACH_LATER_GUARD = 0.4;
static const double FEW_CLAUSES = 3;

static void propose_copies(const ClauseSite *site, Edits edits, double weight, bool goes_last) {
    double clauses = (double)site->clause->predicate->clauses.count;
    Copy copy = {edits, weight * MIN(FEW_CLAUSES / clauses, 1), goes_last};
    if (copy.weight < site->demand->least)
        return;
    Nodes units = units_within(site->arena, site->clause->node);
    for (size_t i = 0; i < units.count; i++) {
        ClauseSite within = *site;
        within.copy = &copy;
        within.unit = units.items[i];
        within.nodes = unit_nodes(site->arena, within.unit);
        if (i == 0)
            propose_in_clause(&within, &(Edits){0}, UNCHANGED, NULL);
        change_copy(&within);
    }
}

static Edits edits_of(const ClauseSite *site, const Edit *items, size_t count) {
    Edits edits = {0};
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(site->arena, &edits, items[i]);
    return edits;
}

static bool is_test(const ClauseSite *site, const Node *goal) {
    if (goal->kind == NODE_NOT)
        return true;
    if (!is_simple_goal(goal) || is_in_grammar(goal) || term_is(goal, "is", 2) ||
        program_callee(site->program, goal) == site->clause->predicate)
        return false;
    for (const Node *node = goal; node < node_end(goal); node++)
        if (node->kind == NODE_NAME && !term_is_anonymous(node) && clause_variable(site->clause, node)->first == node)
            return false;
    return true;
}

static void turn_guard_round(const ClauseSite *site, const Node *guard, double share) {
    Edit edits[] = {{guard->span, goal_negated(site, guard)}, {{0}, {0}}};
    propose_copies(site, edits_of(site, edits, 1), WEIGHT_OF_THE_OPPOSITE * share, false);
    const Node *last = last_child(site->clause->body);
    if (guard == last)
        return;
    edits[1] = goals_removed(site, node_next(guard), last);
    propose_copies(site, edits_of(site, edits, 2), WEIGHT_OF_AN_END * share, false);
}

/* Clauses for less and for more leave out the case between them. */
static void add_equal_case(const ClauseSite *site, const Node *guard, double share) {
    static const char *const orders[][2] = {{"<", "=:="}, {">", "=:="}, {"@<", "=="}, {"@>", "=="}};
    for (size_t i = 0; i < COUNT(orders); i++) {
        if (!term_is(guard, orders[i][0], 2))
            continue;
        Edit edit = {term_functor(guard)->span, str_from(orders[i][1])};
        propose_copies(site, edits_of(site, &edit, 1), WEIGHT_OF_AN_END * share, false);
    }
}

/* A variable that a head has twice is a guard too. */
static void tell_apart(const ClauseSite *site, const Node *second) {
    Str name = fresh_variable(site, str_from("Other"));
    Str guard = site_format(site, "%.*s \\= %.*s", STR_ARGS(second->text), STR_ARGS(name));
    const Node *first_goal = node_first(site->clause->body);
    Edit edits[] = {{second->span, name}, plain_goal_inserted(site, (Gap){first_goal, false}, guard)};
    if (is_cut(first_goal))
        edits[1] = goals_removed(site, first_goal, first_goal);
    propose_copies(site, edits_of(site, edits, 2), WEIGHT_OF_AN_END, is_cut(first_goal));
}

void add_other_cases(const ClauseSite *site) {
    const Clause *clause = site->clause;
    if (!site_is_head(site) || !clause->predicate)
        return;
    bool is_row = !clause->body && clause->variables.count == 0;
    propose_copies(site, (Edits){0}, WEIGHT_OF_A_PLAIN_COPY * (is_row ? WEIGHT_OF_A_PLAIN_COPY : 1), false);
    double share = 1;
    for (const Node *goal = node_first(clause->body); goal; goal = node_next(goal)) {
        if (is_cut(goal)) {
            Edit edit = goals_removed(site, node_first(clause->body), goal);
            propose_copies(site, edits_of(site, &edit, 1), WEIGHT_OF_THE_OPPOSITE, true);
            break;
        }
        if (is_test(site, goal)) {
            turn_guard_round(site, goal, share);
            add_equal_case(site, goal, share);
            share *= FOR_EACH_LATER_GUARD;
        }
    }
    for (const Node *node = clause->head; clause->body && node < node_end(clause->head); node++)
        if (node->kind == NODE_NAME && clause_variable(clause, node)->first != node)
            tell_apart(site, node);
}
