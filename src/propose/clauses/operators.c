/* `=` for `is`, `<` for `=<`, `+` for `*`; and the same slip in the guard of the opposite case. */
#include "propose/clauses/families.h"
#include "propose/clauses/placing.h"

#include <string.h>

static const double PRIOR_OF_A_COMPARISON = 0.2;
static const double PRIOR_OF_A_SUM = 0.1;
static const double PRIOR_OF_SWAPPING = 0.04;
static const double FOR_EACH_LATER_KIN = 0.5;
static const double BOTH_GUARDS = 0.8;
static const double UNLIKELY = 0.08;

static bool has_sum(const ClauseSite *site, const Node *term) {
    const Sign *sign = operator_of(site->idioms, without_parentheses(term));
    return (sign && sign->class == SIGN_ARITHMETIC) || term->kind == NODE_CALL;
}

/* Arithmetic on either side makes an operator that evaluates it likelier, and one that does not unlikely. */
static double fitness(const ClauseSite *site, const Node *term, const Sign *sign, const Sign *other) {
    if (other->text[0] == '#' && !site->program->has_constraints)
        return 0;
    if (sign->class == SIGN_ARITHMETIC || sign->class == SIGN_LOGIC)
        return is_evaluated(site->idioms, term) || site->copy ? 1 : UNLIKELY * 2;
    bool computes = has_sum(site, node_first(term)) || has_sum(site, last_child(term));
    if (computes)
        return other->class == SIGN_RELATION ? UNLIKELY : sign->class == SIGN_RELATION ? 3 : 1;
    bool starts_to_evaluate = sign->class == SIGN_RELATION && other->class != SIGN_RELATION;
    return starts_to_evaluate ? sort_fits_kind(sort_at(site->clause, node_first(term)), SORT_NUMBER) / 2 : 1;
}

static bool is_opposite_guard(const ClauseSite *site, const Node *guard, const Sign *sign, const Node *node) {
    const Sign *own = is_goal(node) ? operator_of(site->idioms, node) : NULL;
    return own && strcmp(own->text, sign->opposite) == 0 &&
           str_equal(node_first(node)->text, node_first(guard)->text) &&
           str_equal(last_child(node)->text, last_child(guard)->text);
}

/* Two clauses that split the cases between them move their border together. */
static void change_both_guards(const ClauseSite *site, const Node *guard, const Sign *sign, const Sign *other,
                               double prior) {
    const Predicate *predicate = site->copy || !sign->opposite || !other->opposite ? NULL : site->clause->predicate;
    for (size_t i = 0; predicate && i < predicate->clauses.count; i++) {
        const Clause *clause = predicate->clauses.items[i];
        for (const Node *node = clause->node; node < node_end(clause->node); node++) {
            if (clause->source != site->clause->source || !is_opposite_guard(site, guard, sign, node))
                continue;
            Edit edits[] = {{term_functor(guard)->span, str_from(other->text)},
                            {term_functor(node)->span, str_from(other->opposite)}};
            propose_in_file(site, &(Edits){edits, 2, 2}, prior * BOTH_GUARDS, "move the border between two cases");
        }
    }
}

static void change_operator(const ClauseSite *site, const Node *term, const Sign *sign) {
    const Node *functor = term_functor(term);
    double prior = sign->class == SIGN_ARITHMETIC ? PRIOR_OF_A_SUM : PRIOR_OF_A_COMPARISON;
    for (Str kin = str_from(sign->kin ? sign->kin : ""); kin.len;) {
        Str text = str_cut(&kin, ',');
        const Sign *other = idioms_sign(site->idioms, text);
        double own = other ? prior * fitness(site, term, sign, other) : prior;
        if (other && other->text[0] == '#' && sign->text[0] != '#')
            own = MAX(own, site->program->has_constraints ? PRIOR_OF_A_COMPARISON / 2 : 0);
        propose_everywhere(site, functor, operator_spelled(site, functor, text), own, "change an operator");
        if (other && is_goal(term))
            change_both_guards(site, term, sign, other, own);
        prior *= FOR_EACH_LATER_KIN;
    }
}

static void swap_operands(const ClauseSite *site, const Node *term) {
    const Node *left = node_first(term);
    const Node *right = last_child(term);
    Str new_left = text_within(site->arena, right->text, grip_of(site->idioms, right), grip_at(site->idioms, left));
    Str new_right = text_within(site->arena, left->text, grip_of(site->idioms, left), grip_at(site->idioms, right));
    propose_pair(site, (Edit){left->span, new_left}, (Edit){right->span, new_right}, PRIOR_OF_SWAPPING,
                 "swap two operands");
}

void change_operators(const ClauseSite *site) {
    for (size_t i = 0; i < site->nodes.count; i++) {
        const Node *node = site->nodes.items[i];
        const Sign *sign = operator_of(site->idioms, node);
        if (sign)
            change_operator(site, node, sign);
        bool is_order_free = sign && sign->commutes && (is_goal(node) || is_evaluated(site->idioms, node));
        if (node->kind == NODE_BINARY && !is_order_free)
            swap_operands(site, node);
    }
}
