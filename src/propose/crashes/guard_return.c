/* A guard as an early exit: a return of what the function gives in its other special cases, or a loop's own skip. */
#include "propose/crashes/fallback_values.h"
#include "propose/crashes/families.h"

static const double PRIOR_RETURN = 0.58;
static const double PRIOR_NOTHING_GIVEN = 0.8; /* for a null argument, give back null or another argument */
static const double PRIOR_NOTHING_TO_DO = 0.6;
static const double PRIOR_SKIP_ITEM = 0.35;
static const double PRIOR_END_LOOP = 0.4;
static const double WEIGHT_IN_TEST = 0.4;    /* there, one more term is the usual fix */
static const double WEIGHT_FOR_LOOKUP = 0.7; /* real fixes of a failed lookup seldom return */
static const double WEIGHT_IN_SEARCH = 0.5;
static const double WEIGHT_FOR_RECORDING = 0.4; /* with nowhere to add an item, the rest of the work is still to do */

static void guard(const Site *site, const Hazard *hazard, double weight) {
    if (site->fault.kind == FAULT_MISSING_KEY || site->fault.kind == FAULT_BAD_INDEX)
        weight *= WEIGHT_FOR_LOOKUP;
    StandIns results = fallback_values(site, hazard);
    for (size_t i = 0; i < results.count; i++) {
        Code result = results.items[i].code;
        bool passes_on = str_equal(result.text, code_empty(site, VALUE_NONE).text) ||
                         find_mention(node_child(site->function, ROLE_PARAMETERS), result.text);
        bool is_usual = passes_on && hazard->kind == HAZARD_NULL && site_parameter(site, hazard->subject);
        propose_guarding(site, hazard->unsafe, CODE(site, FORM_RETURN, result),
                         (is_usual ? PRIOR_NOTHING_GIVEN : PRIOR_RETURN) * results.items[i].fit * weight,
                         str_format(site->arena, "return %.*s for %s", STR_ARGS(result.text), hazard->what));
    }
    /* A function that gives nothing is there for its effects, which may be skipped only if there is nothing to do. */
    bool has_no_input = hazard->kind == HAZARD_EMPTY || hazard->kind == HAZARD_NULL;
    if (has_no_input && site_parameter(site, hazard->subject) && !fallback_is_needed(site))
        propose_guarding(site, hazard->unsafe, code_plain(site, FORM_RETURN_NOTHING), PRIOR_NOTHING_TO_DO * weight,
                         str_format(site->arena, "return at once for %s", hazard->what));
}

void family_guard_return(const Site *site) {
    /* Returning from a loop drops the items still to come, unless it is a search that returns early anyway. */
    const Node *loop = loop_around(site->statement);
    if (!site->function || (loop && !node_find(loop, NODE_RETURN)) || !hazard_reaches(site, site->statement))
        return;
    /* `guard-condition` decides a test that is returned. */
    if (site->statement->kind == NODE_RETURN && site_kind(site, node_first(site->statement)) == VALUE_BOOL)
        return;
    bool is_in_test =
        site->fault.kind != FAULT_REFUSED && node_within(site->focus, node_child(site->statement, ROLE_CONDITION));
    double weight = (loop ? WEIGHT_IN_SEARCH : 1) * (is_in_test ? WEIGHT_IN_TEST : 1);
    bool only_records = site->statement->kind == NODE_STATEMENT &&
                        spelling_kind(site->spelling->mutators, call_name(node_first(site->statement)));
    weight *= only_records ? WEIGHT_FOR_RECORDING : 1;
    Hazards hazards = hazards_at(site);
    for (size_t i = 0; i < hazards.count; i++)
        guard(site, &hazards.items[i], hazards.items[i].weight * weight);
}

/* Only a loop that passes over some items already is given another reason to, and never with confidence. A loop on a
 * condition ends instead, since going round again would meet the same value. */
void family_guard_continue(const Site *site) {
    const Node *loop = loop_around(site->statement);
    bool ends = node_is(loop, NODE_WHILE);
    if (!(ends || node_find(loop, NODE_CONTINUE)) || !hazard_reaches(site, site->statement))
        return;
    Hazards hazards = hazards_at(site);
    for (size_t i = 0; i < hazards.count; i++) {
        const Hazard *hazard = &hazards.items[i];
        if (ends)
            propose_guarding(site, hazard->unsafe, code_plain(site, FORM_BREAK), PRIOR_END_LOOP * hazard->weight,
                             str_format(site->arena, "end the loop for %s", hazard->what));
        else
            propose_guarding(
                site, hazard->unsafe, code_plain(site, FORM_CONTINUE), PRIOR_SKIP_ITEM * hazard->weight,
                str_format(site->arena, "leave this item out, as the loop does others, for %s", hazard->what));
    }
}
