/* A guard that gives a missing value a default, for this use and those that follow: `if opts is None: opts = {}`. */
#include "propose/crashes/families.h"
#include "propose/crashes/hazard.h"
#include "propose/crashes/stand_in.h"

static const double PRIOR_COLLECTION = 0.85;
static const double PRIOR_SCALAR = 0.5;
static const double PRIOR_PRECEDENT = 0.8;
static const double PRIOR_ACCEPTED_TYPE = 0.4;

static void assign(const Site *site, const Hazard *hazard, Code value, double prior) {
    Site named = site_with_idea(site, "null", value.text);
    propose_guarding(&named, hazard->unsafe, CODE(site, FORM_ASSIGN, code_of(site, hazard->subject), value), prior,
                     str_format(site->arena, "set a missing value to %.*s", STR_ARGS(value.text)));
}

/* Another function of the file has the same guard. */
static void follow_precedents(const Site *site, const Hazard *hazard) {
    for (const Node *node = site->root; node < node_end(site->root); node++) {
        const Node *test = node->kind == NODE_IF ? node_child(node, ROLE_CONDITION) : NULL;
        if (!test || !str_equal(test->text, hazard->unsafe.text))
            continue;
        const Node *assignment = assignment_in(node_first(node_child(node, ROLE_BODY)));
        if (assignment && str_equal(node_child(assignment, ROLE_LEFT)->text, hazard->subject->text))
            assign(site, hazard, code_of(site, node_child(assignment, ROLE_RIGHT)), PRIOR_PRECEDENT);
    }
}

/* A check of types that refused the value says which it would take. */
static void follow_type_test(const Site *site, const Hazard *hazard) {
    const Node *call = node_above(hazard->subject, NODE_CALL);
    if (site->fault.kind != FAULT_REFUSED || !str_is(call_name(call), site->spelling->type_test))
        return;
    ValueKind kind = stand_in_named_kind(site, node_find(node_next(hazard->subject), NODE_NAME));
    if (code_empty(site, kind).text.len)
        assign(site, hazard, code_empty(site, kind), PRIOR_ACCEPTED_TYPE);
}

static void follow_use(const Site *site, const Hazard *hazard) {
    ValueKind kind = stand_in_kind(site, hazard->subject);
    bool is_collection = kind == VALUE_LIST || kind == VALUE_DICT || kind == VALUE_SET;
    /* A write to a variable's new collection is seen only if the variable is used again. */
    bool is_lost = site_is_written(site, hazard->subject) && hazard->subject->kind == NODE_NAME &&
                   !stand_in_next_use(site, site->statement, hazard->subject->text);
    StandIns stand_ins = stand_ins_for(site, hazard->subject);
    for (size_t i = 0; !is_lost && i < stand_ins.count; i++)
        if (!stand_in_is_null(site, &stand_ins.items[i]))
            assign(site, hazard, stand_ins.items[i].code,
                   (is_collection ? PRIOR_COLLECTION : PRIOR_SCALAR) * stand_ins.items[i].fit);
}

void family_guard_assign(const Site *site) {
    if (!hazard_reaches(site, site->statement))
        return;
    Hazards hazards = hazards_at(site);
    for (size_t i = 0; i < hazards.count; i++) {
        const Hazard *hazard = &hazards.items[i];
        const Node *subject = hazard->subject;
        if (hazard->kind != HAZARD_NULL || (subject->kind != NODE_NAME && subject->kind != NODE_MEMBER))
            continue;
        follow_precedents(site, hazard);
        follow_type_test(site, hazard);
        /* For one reading, `or-default` does the same in less. */
        bool is_used_again = stand_in_next_use(site, site->statement, subject->text) && subject->kind == NODE_NAME;
        if (site->fault.kind != FAULT_REFUSED && (is_used_again || site_is_written(site, subject)))
            follow_use(site, hazard);
    }
}
