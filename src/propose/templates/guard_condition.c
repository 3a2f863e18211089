/* A guard as one more term of a condition that is there already. */
#include "propose/templates/families.h"
#include "propose/templates/hazard.h"

static const double PRIOR_NATURAL = 0.65; /* nothing equals a missing value, and everything differs from it */
static const double PRIOR_OPPOSITE = 0.2;
static const double PRIOR_BRANCH = 0.45;

/* The smallest expression around the focus that is a truth value, or NULL. */
static const Node *enclosing_test(const Site *site) {
    for (const Node *node = site->focus; node != site->statement; node = node->parent)
        if (node->kind == NODE_COMPARE || site_is_tested(node) || site_kind(site, node) == VALUE_BOOL)
            return hazard_reaches(site, node) ? node : NULL;
    return NULL;
}

static void guard_test(const Site *site, const Node *test, const Hazard *hazard) {
    const Node *sign = test->kind == NODE_COMPARE ? node_child(test, ROLE_OPERATOR) : NULL;
    bool negative = sign && spelling_lists(site->spelling->negative_comparisons, sign->text);
    Code safe = site_is_tested(test) ? hazard->safe : hazard->safe_as_bool;
    propose_replacing(site, test, CODE(site, FORM_AND, safe, code_of(site, test)),
                      negative ? PRIOR_OPPOSITE : PRIOR_NATURAL,
                      str_format(site->arena, "make the test false for %s", hazard->what));
    propose_replacing(site, test, CODE(site, FORM_OR, hazard->unsafe, code_of(site, test)),
                      negative ? PRIOR_NATURAL : PRIOR_OPPOSITE,
                      str_format(site->arena, "make the test true for %s", hazard->what));
}

/* The condition of the branch that the statement opens, if the code has another way to go; otherwise a guard there
 * would only skip the work. */
static const Node *branch_condition(const Site *site) {
    const Node *block = site->statement->parent;
    if (!block || node_first(block) != site->statement || !node_is(block->parent, NODE_IF))
        return NULL;
    const Node *branch = block->parent;
    bool falls_through = site->statement->kind == NODE_RETURN && node_next(branch);
    bool has_other_way = node_child(branch, ROLE_ALTERNATIVE) || falls_through;
    return has_other_way && hazard_reaches(site, site->statement) ? node_child(branch, ROLE_CONDITION) : NULL;
}

void family_guard_condition(const Site *site) {
    Hazards hazards = hazards_at(site);
    const Node *test = enclosing_test(site);
    const Node *condition = test ? NULL : branch_condition(site);
    for (size_t i = 0; i < hazards.count; i++) {
        const Hazard *hazard = &hazards.items[i];
        if (test)
            guard_test(site, test, hazard);
        if (condition)
            propose_replacing(site, condition, CODE(site, FORM_AND, code_of(site, condition), hazard->safe),
                              PRIOR_BRANCH, str_format(site->arena, "take the other branch for %s", hazard->what));
    }
}
