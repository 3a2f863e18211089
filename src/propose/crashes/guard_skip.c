/* A guard around a statement that has nothing to work on: `if log is not None: log.close()`. */
#include "propose/crashes/families.h"
#include "propose/crashes/hazard.h"

static const double PRIOR_NOTHING_THERE = 0.8; /* to iterate over, remove or close */
static const double PRIOR_KEEPS_VALUE = 0.6;   /* the variable has one already */
static const double PRIOR_NO_RECEIVER = 0.55;
static const double PRIOR_NOT_COPIED = 0.4;

static bool is_set(const Site *site, const Node *name) {
    for (size_t i = 0; site->frame && i < site->frame->locals.count; i++)
        if (str_is(name->text, site->frame->locals.items[i].name))
            return true;
    return false;
}

static double prior_for_assignment(const Site *site, const Node *assignment, const Hazard *hazard) {
    const Node *target = node_child(assignment, ROLE_LEFT);
    if (!target || node_within(site->focus, target))
        return 0;
    bool has_no_input = hazard->kind == HAZARD_NULL || hazard->kind == HAZARD_EMPTY;
    bool refines = find_mention(node_child(assignment, ROLE_RIGHT), target->text);
    if ((refines && has_no_input) || assignment->kind == NODE_UPDATE)
        return PRIOR_KEEPS_VALUE;
    if (refines)
        return PRIOR_NOT_COPIED;
    /* In a loop, the value that a variable has may be the last item's. */
    if (target->kind == NODE_NAME)
        return is_set(site, target) && !loop_around(site->statement) ? PRIOR_KEEPS_VALUE : 0;
    return target->kind == NODE_INDEX || target->kind == NODE_MEMBER ? PRIOR_NOT_COPIED : 0;
}

/* A call that only lacks an argument is not skipped: that would drop a record. */
static double prior_for(const Site *site, const Hazard *hazard) {
    const Node *statement = site->statement;
    const Node *action = statement->kind == NODE_STATEMENT ? node_first(statement) : NULL;
    if (statement->kind == NODE_EACH || statement->kind == NODE_DELETE)
        return PRIOR_NOTHING_THERE;
    if (action && (action->kind == NODE_ASSIGN || action->kind == NODE_UPDATE))
        return prior_for_assignment(site, action, hazard);
    if (!node_is(action, NODE_CALL))
        return 0;
    const Node *callee = node_child(action, ROLE_CALLEE);
    if (!node_within(hazard->subject, callee))
        return 0;
    if (spelling_lists(site->spelling->removals, call_name(action)))
        return PRIOR_NOTHING_THERE;
    return spelling_kind(site->spelling->mutators, call_name(action)) == VALUE_OBJECT ? PRIOR_NO_RECEIVER : 0;
}

void family_guard_skip(const Site *site) {
    Span lines;
    if (!hazard_reaches(site, site->statement) || !code_lines(site, site->statement, site->statement, &lines))
        return;
    Hazards hazards = hazards_at(site);
    for (size_t i = 0; i < hazards.count; i++) {
        const Hazard *hazard = &hazards.items[i];
        double prior = prior_for(site, hazard) * hazard->weight;
        if (prior > 0)
            propose_edit(site, (Edit){lines, CODE(site, FORM_IF, hazard->safe, code_indented(site, lines)).text}, prior,
                         str_format(site->arena, "skip this step for %s", hazard->what));
    }
}
