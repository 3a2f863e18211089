/* A test that is the wrong way round, that asks too much or too little, or that asks the wrong thing. */
#include "propose/mutations/families.h"

static const double PRIOR_NEGATED = 0.06;
static const double PRIOR_TERM_DROPPED = 0.04;
static const double PRIOR_TERM_ADDED = 0.25; /* shared among the tests, as is the next */
static const double PRIOR_REPLACED = 0.03;
static const double PRIOR_NOT_NULL = 0.08;
static const double PRIOR_NEXT_OF_A_ROW = 0.04;

static bool is_test(const Spot *spot, const Node *node) {
    bool gives_truth = node->kind == NODE_CALL && type_of(spot, node).kind == VALUE_BOOL;
    return node->kind != NODE_GROUP && (is_tested(node) || gives_truth || node->kind == NODE_COMPARE ||
                                        node->kind == NODE_LOGICAL || node->kind == NODE_NOT);
}

static bool is_whole_test(const Node *node) {
    const Node *above = with_parentheses(node)->parent;
    return above->kind != NODE_LOGICAL && above->kind != NODE_NOT;
}

static bool may_fail(Str code) {
    return str_contains(code, str_from("[")) || str_contains(code, str_from(".")) || str_contains(code, str_from("->"));
}

static void add_terms(const Spot *spot, const Node *test, const Terms *others) {
    Term own = term_of(spot, test);
    double share = is_whole_test(test) ? 1 : 0.15;
    if (is_literal(test)) {
        for (const Term *other = others->items; other < others->items + others->count; other++)
            offer_term(spot, test, *other, PRIOR_TERM_ADDED * other->weight, "test something");
        return;
    }
    for (const Term *other = others->items; other < others->items + others->count; other++) {
        double prior = PRIOR_TERM_ADDED * share * other->weight;
        if (spot_wants(spot, prior)) {
            offer_term(spot, test, WRITE_FORM(spot, FORM_AND, *other, own), prior, "narrow a test");
            offer_term(spot, test, WRITE_FORM(spot, FORM_OR, *other, own), prior, "widen a test");
        }
        /* The other order matters only where the new test needs the old one to hold first. */
        if (spot_wants(spot, prior / 3) && may_fail(other->text)) {
            offer_term(spot, test, WRITE_FORM(spot, FORM_AND, own, *other), prior / 3, "narrow a test");
            offer_term(spot, test, WRITE_FORM(spot, FORM_OR, own, *other), prior / 3, "widen a test");
        }
        offer_term(spot, test, *other, PRIOR_REPLACED * other->weight * 3 / (double)MAX(test->size, 3),
                   "test something else");
    }
}

/* A row of comparisons of one value, such as `c == 'a' || c == 'e'`, may lack one. Characters are few enough to try. */
static void extend_row(const Spot *spot, const Node *row) {
    const Node *last = without_parentheses(last_child(row));
    const Node *character = last->kind == NODE_COMPARE ? last_child(last) : NULL;
    if (!character || character->kind != NODE_CHAR || !is_whole_test(row))
        return;
    static const char tried[] = "abcdefghijklmnopqrstuvwxyz _-.,";
    double prior = PRIOR_NEXT_OF_A_ROW / sizeof tried;
    Str head = str_slice(spot->source->text, last->span.start, character->span.start);
    Str joint = node_child(row, ROLE_OPERATOR)->text;
    for (const char *letter = tried; *letter && spot_wants(spot, prior); letter++) {
        const char *text = str_format(spot->arena, "%.*s %.*s %.*s'%c'", STR_ARGS(row->text), STR_ARGS(joint),
                                      STR_ARGS(head), *letter);
        offer_text(spot, row->span, str_from(text), prior, "add a case to a test");
    }
}

void mutate_conditions(const Spot *spot) {
    Terms others = {0};
    for (size_t i = 0; i < spot->values.count; i++) {
        const Node *test = spot->values.items[i];
        if (!is_test(spot, test) || node_is(with_parentheses(test)->parent, NODE_SWITCH))
            continue;
        offer_term(spot, test, write_negation(spot, test), is_whole_test(test) ? PRIOR_NEGATED : PRIOR_NEGATED / 2,
                   "negate a test");
        if (test->kind == NODE_LOGICAL) {
            offer_term(spot, test, term_of(spot, node_first(test)), PRIOR_TERM_DROPPED, "drop a term of a test");
            offer_term(spot, test, term_of(spot, last_child(test)), PRIOR_TERM_DROPPED, "drop a term of a test");
            extend_row(spot, test);
        }
        if (term_of(spot, test).is_assignable && spot->spelling->forms[FORM_NOT_NULL].pattern)
            offer_term(spot, test, WRITE_FORM(spot, FORM_NOT_NULL, term_of(spot, test)), PRIOR_NOT_NULL,
                       "test for null, not for emptiness");
        if (!others.count)
            others = terms_tests(spot, spot->least / PRIOR_TERM_ADDED);
        add_terms(spot, test, &others);
    }
}
