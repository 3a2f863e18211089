/* A guard as an early exit: a return of what the function gives in its other special cases, or a loop's own skip. */
#include "propose/templates/families.h"
#include "propose/templates/results.h"

static const double PRIOR_RETURN = 0.8;
static const double PRIOR_NOTHING_TO_DO = 0.6;
static const double PRIOR_SKIP_ITEM = 0.35;
static const double WEIGHT_IN_SEARCH = 0.5;

static void guard(const Site *site, const Hazard *hazard, double weight) {
    StandIns results = results_for(site, hazard);
    for (size_t i = 0; i < results.count; i++) {
        Code result = results.items[i].code;
        propose_guarding(site, hazard->unsafe, CODE(site, FORM_RETURN, result),
                         PRIOR_RETURN * results.items[i].fit * weight,
                         str_format(site->arena, "return %.*s for %s", STR_ARGS(result.text), hazard->what));
    }
    /* A function that gives nothing is there for its effects, which may be skipped only if there is nothing to do. */
    bool has_no_input = hazard->kind == HAZARD_EMPTY || hazard->kind == HAZARD_NULL;
    if (has_no_input && site_parameter(site, hazard->subject) && !results_exist(site))
        propose_guarding(site, hazard->unsafe, code_plain(site, FORM_RETURN_NOTHING), PRIOR_NOTHING_TO_DO * weight,
                         str_format(site->arena, "return at once for %s", hazard->what));
}

void family_guard_return(const Site *site) {
    /* Returning from a loop drops the items still to come, unless it is a search that returns early anyway. */
    const Node *loop = site_loop(site);
    if (!site->function || (loop && !node_find(loop, NODE_RETURN)) || !hazard_reaches(site, site->statement))
        return;
    Hazards hazards = hazards_at(site);
    for (size_t i = 0; i < hazards.count; i++)
        guard(site, &hazards.items[i], hazards.items[i].weight * (loop ? WEIGHT_IN_SEARCH : 1));
}

/* Only a loop that passes over some items already is given another reason to, and never with confidence. */
void family_guard_continue(const Site *site) {
    if (!node_find(site_loop(site), NODE_CONTINUE) || !hazard_reaches(site, site->statement))
        return;
    Hazards hazards = hazards_at(site);
    for (size_t i = 0; i < hazards.count; i++) {
        const Hazard *hazard = &hazards.items[i];
        propose_guarding(site, hazard->unsafe, code_plain(site, FORM_CONTINUE), PRIOR_SKIP_ITEM * hazard->weight,
                         str_format(site->arena, "leave this item out, as the loop does others, for %s", hazard->what));
    }
}
