/* One wrong token or one misplaced term: a bound that is off by one, a connective, the order of tests or arguments. */
#include "propose/crashes/families.h"
#include "propose/crashes/hazard.h"

static const double PRIOR_STRICT_BOUND = 0.85;
static const double PRIOR_CONNECTIVE = 0.6;
static const double PRIOR_LATER_TEST = 0.7; /* the test that would have prevented it is there, but comes too late */
static const double PRIOR_SWAPPED = 0.2;
static const double PRIOR_CLAMPED = 0.15;
static const double PRIOR_UNUSED = 0.8;

static void tighten(const Site *site, const Node *test) {
    for (const Node *node = test; test && node < node_end(test); node++) {
        bool is_loose = node->kind == NODE_COMPARE && (has_operator(node, "<=") || has_operator(node, ">="));
        if (!is_loose || !find_mention(node, str_from(site->spelling->length_function)))
            continue;
        const Node *sign = node_child(node, ROLE_OPERATOR);
        propose_edit(site, (Edit){sign->span, str_slice(sign->text, 0, 1)}, PRIOR_STRICT_BOUND,
                     "stop one before the length");
    }
}

/* range(len(xs) + 1) */
static void shorten(const Site *site, const Node *items) {
    for (const Node *node = items; items && node < node_end(items); node++) {
        const Node *left = node_child(node, ROLE_LEFT);
        const Node *right = node_child(node, ROLE_RIGHT);
        if (has_operator(node, "+") && right && str_is(right->text, "1") &&
            str_is(call_name(left), site->spelling->length_function))
            propose_replacing(site, node, code_of(site, left), PRIOR_STRICT_BOUND, "stop one before the length");
    }
}

static void fix_bounds(const Site *site) {
    const Node *index = sole_index(site->focus);
    const Node *sequence = node_child(site->focus, ROLE_VALUE);
    if (site->fault.kind != FAULT_BAD_INDEX || !index || !sequence || is_literal(index))
        return;
    for (const Node *node = site->focus; node->parent && node != site->function; node = node->parent) {
        const Node *above = node->parent;
        tighten(site, above->kind == NODE_LOGICAL ? node_child(above, ROLE_LEFT) : node_child(above, ROLE_CONDITION));
        shorten(site, above->kind == NODE_EACH ? node_child(above, ROLE_RIGHT) : NULL);
    }
    if (site_is_pure(site, sequence) && !site_is_written(site, site->focus))
        propose_replacing(site, index, CODE(site, FORM_CLAMPED, code_of(site, sequence), code_of(site, index)),
                          PRIOR_CLAMPED, "use the last item for an index past the end");
}

static void fix_logic(const Site *site, const Node *logical, const Node *term, const Hazard *hazard) {
    const Node *left = node_child(logical, ROLE_LEFT);
    const Node *right = node_child(logical, ROLE_RIGHT);
    const Node *sign = node_child(logical, ROLE_OPERATOR);
    if (!left || !right || !sign)
        return;
    bool is_and = has_operator(logical, site->spelling->and_operator);
    Code needed = is_and ? hazard->safe : hazard->unsafe;
    Code opposite = is_and ? hazard->unsafe : hazard->safe;
    if (term == left &&
        (str_equal(right->text, needed.text) || (is_and && str_equal(right->text, hazard->subject->text))))
        propose_replacing(site, logical,
                          CODE(site, is_and ? FORM_AND : FORM_OR, code_of(site, right), code_of(site, left)),
                          PRIOR_LATER_TEST, "make the later test first");
    if (term == right && str_equal(left->text, opposite.text))
        propose_edit(site,
                     (Edit){sign->span, str_from(is_and ? site->spelling->or_operator : site->spelling->and_operator)},
                     PRIOR_CONNECTIVE, "join the tests the other way");
}

static void swap_arguments(const Site *site) {
    Nodes arguments = site_operands(site, site->focus);
    if (site->fault.kind != FAULT_BAD_TYPE || site->focus->kind != NODE_CALL || site->is_caller || arguments.count != 2)
        return;
    const Node *first = arguments.items[0];
    const Node *second = arguments.items[1];
    const Edit edits[] = {{first->span, second->text}, {second->span, first->text}};
    if (second->parent->kind == NODE_ARGUMENTS && site_kind(site, first) != site_kind(site, second))
        propose_edits(site, edits, COUNT(edits), PRIOR_SWAPPED, "swap the arguments");
}

static void delete_unused(const Site *site) {
    const Node *assignment = assignment_in(site->statement);
    const Node *target = node_child(assignment, ROLE_LEFT);
    if (!site->function || !node_is(target, NODE_NAME) || !site_is_pure(site, node_child(assignment, ROLE_RIGHT)))
        return;
    for (const Node *node = site->function; node < node_end(site->function); node++)
        if (node != target && node->kind == NODE_NAME && str_equal(node->text, target->text))
            return;
    propose_edit(site, (Edit){site->statement->span, code_plain(site, FORM_NOTHING).text}, PRIOR_UNUSED,
                 "drop an assignment that nothing reads");
}

void family_small_edit(const Site *site) {
    fix_bounds(site);
    swap_arguments(site);
    delete_unused(site);
    Hazards hazards = hazards_at(site);
    for (const Node *term = site->focus; term != site->statement && term->parent; term = term->parent)
        for (size_t i = 0; term->parent->kind == NODE_LOGICAL && i < hazards.count; i++)
            fix_logic(site, term->parent, term, &hazards.items[i]);
}
