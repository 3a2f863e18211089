/* A guard as a conditional expression: `total / n if n != 0 else 0.0`. */
#include "propose/crashes/families.h"
#include "propose/crashes/hazard.h"
#include "propose/crashes/stand_in.h"

static const double PRIOR = 0.7;
static const double PRIOR_ZERO_FOR_ZERO = 0.7; /* a ratio or a scale of nothing is usually given as zero */

static bool gives_a_used_value(const Site *site, const Node *node) {
    bool is_statement =
        node == site->statement || node->kind == NODE_EACH || node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE;
    return !is_statement && !node_is(with_parentheses(node)->parent, NODE_STATEMENT) && !site_is_written(site, node);
}

static void guard(const Site *site, const Node *value, const Hazard *hazard) {
    bool is_arithmetic = hazard->kind == HAZARD_ZERO || site->fault.kind == FAULT_ZERO_DIVISOR;
    StandIns stand_ins = stand_ins_for(site, value);
    for (size_t i = 0; i < stand_ins.count; i++) {
        Code other = stand_ins.items[i].code;
        bool is_zero = str_equal(other.text, code_empty(site, VALUE_INT).text) ||
                       str_equal(other.text, code_empty(site, VALUE_FLOAT).text);
        double prior = is_arithmetic && is_zero ? PRIOR_ZERO_FOR_ZERO : PRIOR * stand_ins.items[i].fit;
        propose_replacing(site, value, CODE(site, FORM_CHOICE, hazard->safe, code_of(site, value), other),
                          prior * hazard->weight,
                          str_format(site->arena, "use %.*s for %s", STR_ARGS(other.text), hazard->what));
    }
}

void family_guard_value(const Site *site) {
    const Node *value = whole_chain(site->focus);
    /* A test is guarded more plainly with `and`. */
    if (site->fault.kind == FAULT_REFUSED || !gives_a_used_value(site, value) || is_tested(value) ||
        node_is(value->parent, NODE_COMPARE))
        return;
    Hazards hazards = hazards_at(site);
    for (size_t i = 0; i < hazards.count; i++) {
        /* `lookup` and `member-default` say the same in less. */
        bool has_shorter_form = hazards.items[i].kind == HAZARD_KEY || hazards.items[i].kind == HAZARD_MEMBER;
        if (!has_shorter_form || value != site->focus)
            guard(site, value, &hazards.items[i]);
    }
}
