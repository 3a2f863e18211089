/* A guard as a conditional expression: `total / n if n != 0 else 0.0`. */
#include "propose/templates/families.h"
#include "propose/templates/hazard.h"
#include "propose/templates/stand_in.h"

static const double PRIOR = 0.6;

/* The focus with what is chained onto it: `m.group` is of no use without the `(1).strip()` that follows. */
static const Node *whole_chain(const Node *node) {
    for (;;) {
        const Node *outer = with_parentheses(node);
        bool is_receiver =
            outer->role == ROLE_VALUE && (node_is(outer->parent, NODE_MEMBER) || node_is(outer->parent, NODE_INDEX));
        if (!is_receiver && outer->role != ROLE_CALLEE)
            return node;
        node = outer->parent;
    }
}

static bool gives_a_used_value(const Site *site, const Node *node) {
    bool is_statement = node->kind == NODE_EACH || node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE;
    return !is_statement && !node_is(with_parentheses(node)->parent, NODE_STATEMENT) && !site_is_written(site, node);
}

void family_guard_value(const Site *site) {
    const Node *value = whole_chain(site->focus);
    /* A test is guarded more plainly with `and`. */
    if (!gives_a_used_value(site, value) || site_is_tested(value) || node_is(value->parent, NODE_COMPARE))
        return;
    Hazards hazards = hazards_at(site);
    StandIns stand_ins = stand_ins_for(site, value);
    for (size_t i = 0; i < hazards.count; i++) {
        const Hazard *hazard = &hazards.items[i];
        for (size_t j = 0; j < stand_ins.count; j++) {
            const StandIn *other = &stand_ins.items[j];
            propose_replacing(site, value, CODE(site, FORM_CHOICE, hazard->safe, code_of(site, value), other->code),
                              PRIOR * other->fit,
                              str_format(site->arena, "use %.*s for %s", STR_ARGS(other->code.text), hazard->what));
        }
    }
}
