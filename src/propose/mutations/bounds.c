/* Off by one. */
#include "propose/mutations/families.h"

static const double PRIOR_AT_A_BOUND = 0.1;
static const double PRIOR_ELSEWHERE = 0.025;
static const double PRIOR_NEEDLESS_ONE = 0.25;

static bool is_bound(const Node *node) {
    node = with_parentheses(node);
    const Node *parent = node->parent;
    return node->role == ROLE_INDEX || parent->kind == NODE_SLICE || parent->kind == NODE_ARGUMENTS ||
           (parent->kind == NODE_TUPLE && parent->role == ROLE_INDEX) || node->kind == NODE_CALL;
}

static bool adds_one(const Node *node) {
    return node->kind == NODE_BINARY && (has_operator(node, "+") || has_operator(node, "-")) &&
           str_is(last_child(node)->text, "1");
}

static bool is_in_sum(const Node *node) {
    return node->parent->kind == NODE_BINARY && (has_operator(node->parent, "+") || has_operator(node->parent, "-"));
}

static void shift(const Spot *spot, const Node *value) {
    Term term = term_of(spot, value);
    if (adds_one(value)) {
        offer_term(spot, value, term_of(spot, node_first(value)), PRIOR_NEEDLESS_ONE, "drop a step of one");
        return;
    }
    bool counts = term.type.kind == VALUE_INT || term.type.kind == VALUE_POINTER || !type_is_known(term.type);
    if (!counts || is_literal(value) || is_in_sum(value) || value->kind == NODE_GROUP || is_tested(value) ||
        (value->role == ROLE_VALUE && value->parent->kind != NODE_INITIALISED && value->parent->kind != NODE_KEYWORD))
        return;
    double prior = is_bound(value) ? PRIOR_AT_A_BOUND : PRIOR_ELSEWHERE;
    prior *= term.type.kind == VALUE_INT ? 1 : 0.3;
    offer_term(spot, value, WRITE(spot, "$1 + 1", term), prior, "add one");
    offer_term(spot, value, WRITE(spot, "$1 - 1", term), prior, "take one off");
}

/* Two bounds that are wrong in the same way, such as both indexes of a table. */
static void shift_all(const Spot *spot, const Node *list, const char *pattern) {
    Edits edits = {0};
    for (const Node *part = node_first(list); part; part = node_next(part))
        if (is_variable(part) && (list->kind != NODE_INDEX || part->role == ROLE_INDEX))
            LIST_PUSH(spot->arena, &edits, (Edit){part->span, WRITE(spot, pattern, term_of(spot, part)).text});
    const Node *inner = list->kind == NODE_INDEX ? sole_index(node_first(list)) : NULL;
    if (inner && is_variable(inner))
        LIST_PUSH(spot->arena, &edits, (Edit){inner->span, WRITE(spot, pattern, term_of(spot, inner)).text});
    if (edits.count > 1)
        offer_together(spot, &edits, PRIOR_ELSEWHERE, "move each bound by one");
}

void mutate_bounds(const Spot *spot) {
    for (size_t i = 0; i < spot->values.count; i++)
        shift(spot, spot->values.items[i]);
    for (size_t i = 0; i < spot->nodes.count; i++) {
        const Node *node = spot->nodes.items[i];
        if (node->kind == NODE_INDEX || node->kind == NODE_SLICE) {
            shift_all(spot, node, "$1 + 1");
            shift_all(spot, node, "$1 - 1");
        }
    }
}
