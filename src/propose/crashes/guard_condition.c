/* A guard as one more term of a condition that is there already. */
#include "propose/crashes/fallback_values.h"
#include "propose/crashes/families.h"
#include "propose/crashes/focus.h"

static const double PRIOR_NATURAL = 0.75; /* nothing equals a missing value, and everything differs from it */
static const double PRIOR_OPEN = 0.5;     /* nothing says on which side it falls */
static const double PRIOR_OPPOSITE = 0.2;
static const double PRIOR_LOOP_BOUND = 0.8;
static const double PRIOR_OTHER_BRANCH = 0.7;
static const double PRIOR_NO_BRANCH = 0.45;

/* The smallest expression around the focus that is a truth value, or NULL. */
static const Node *enclosing_test(const Site *site) {
    for (const Node *node = site->focus; node != site->statement; node = node->parent) {
        bool is_truth = node->kind == NODE_COMPARE || is_tested(node) || site_kind(site, node) == VALUE_BOOL;
        if (!is_truth || node->role == ROLE_CALLEE)
            continue;
        /* Both arms of a choice between tests usually need the same guard. */
        bool is_arm = node->parent->kind == NODE_CHOICE && node->role != ROLE_CONDITION && is_tested(node->parent);
        if (!hazard_reaches(site, node))
            return NULL;
        return is_arm ? with_parentheses(node->parent) : node;
    }
    return NULL;
}

/* Whether the test is more naturally true than false where the hazard holds. */
static bool is_naturally_true(const Site *site, const Node *test, const Hazard *hazard) {
    /* A loop that went on when its data has run out would never end. */
    if (site->statement->kind == NODE_WHILE && hazard->kind != HAZARD_NULL) {
        bool is_negated = false;
        for (const Node *node = test; node != site->statement; node = node->parent)
            is_negated = is_negated != (node->parent->kind == NODE_NOT);
        return is_negated;
    }
    const Node *sign = test->kind == NODE_COMPARE ? node_child(test, ROLE_OPERATOR) : NULL;
    bool is_negative = sign && spelling_lists(site->spelling->negative_comparisons, sign->text);
    /* `x is not None` says that there is something. */
    return sign && node_is(last_child(test), NODE_NULL) ? !is_negative : is_negative;
}

static void guard_test(const Site *site, const Node *test, const Hazard *hazard) {
    const Node *sign = test->kind == NODE_COMPARE ? node_child(test, ROLE_OPERATOR) : NULL;
    bool orders = sign && (str_starts(sign->text, "<") || str_starts(sign->text, ">"));
    bool may_be_no_limit = site->statement->kind == NODE_WHILE && hazard->kind == HAZARD_NULL;
    bool may_be_no_filter = hazard->subject->role == ROLE_CALLEE;
    bool picks_value = test->role == ROLE_CONDITION && test->parent->kind == NODE_CHOICE && test->kind != NODE_COMPARE;
    bool is_answer = test->parent->kind == NODE_RETURN && test->kind != NODE_COMPARE;
    bool may_want_default = hazard->kind == HAZARD_NULL && site_uses_later(site, hazard->subject, site->statement);
    bool is_open = is_answer || may_be_no_filter || picks_value ||
                   (orders && (!is_tested(test) || may_be_no_limit || may_want_default));
    double natural = (is_open ? PRIOR_OPEN : PRIOR_NATURAL) * hazard->weight;
    double opposite = PRIOR_OPPOSITE * hazard->weight;
    bool is_true = is_naturally_true(site, test, hazard);
    Code safe = is_tested(test) ? hazard->safe : hazard->safe_as_bool;
    propose_replacing(site, test, CODE(site, FORM_AND, safe, code_of(site, test)), is_true ? opposite : natural,
                      str_format(site->arena, "make the test false for %s", hazard->what));
    propose_replacing(site, test, CODE(site, FORM_OR, hazard->unsafe, code_of(site, test)),
                      is_true ? natural : opposite, str_format(site->arena, "make the test true for %s", hazard->what));
}

static void extend(const Site *site, const Node *condition, const Hazard *hazard, double prior, const char *action) {
    bool is_endless = str_is(condition->text, site->spelling->true_value) || str_is(condition->text, "1");
    Code extended = is_endless ? hazard->safe : CODE(site, FORM_AND, code_of(site, condition), hazard->safe);
    propose_replacing(site, condition, extended, prior * hazard->weight,
                      str_format(site->arena, "%s for %s", action, hazard->what));
}

/* The statement comes first in a branch or a loop, whose test can keep it from running. */
static void guard_entry(const Site *site, const Hazard *hazard) {
    const Node *block = site->statement->parent;
    const Node *owner = block ? block->parent : NULL;
    const Node *condition = node_child(owner, ROLE_CONDITION);
    if (!owner || !condition || node_first(block) != site->statement || !hazard_reaches(site, site->statement))
        return;
    if (owner->kind == NODE_WHILE) {
        bool runs_out = hazard->kind == HAZARD_INDEX || hazard->kind == HAZARD_EMPTY;
        extend(site, condition, hazard, runs_out ? PRIOR_LOOP_BOUND : PRIOR_NO_BRANCH, "end the loop");
        return;
    }
    bool has_alternative = node_child(owner, ROLE_ALTERNATIVE) || (owner->role == ROLE_ALTERNATIVE && node_next(owner));
    bool falls_through = node_is(last_child(block), NODE_RETURN) && node_next(focus_statement(owner));
    bool checks_subject = find_mention(condition, hazard->subject->text);
    if (has_alternative || falls_through)
        extend(site, condition, hazard, checks_subject ? PRIOR_OTHER_BRANCH : PRIOR_OPEN, "take the other branch");
    else if (checks_subject)
        extend(site, condition, hazard, PRIOR_NO_BRANCH, "skip the branch");
}

void family_guard_condition(const Site *site) {
    if (site->fault.kind == FAULT_REFUSED)
        return;
    Hazards hazards = hazards_at(site);
    const Node *test = enclosing_test(site);
    for (size_t i = 0; i < hazards.count; i++) {
        if (test)
            guard_test(site, test, &hazards.items[i]);
        else
            guard_entry(site, &hazards.items[i]);
    }
}
