/* A guard as an early return, of what the function gives in its other special cases. */
#include "propose/templates/families.h"
#include "propose/templates/hazard.h"
#include "propose/templates/stand_in.h"

static const double PRIOR = 0.6;
static const double FIT_UNCHANGED = 0.55; /* an empty input comes back as it is */
static const double FIT_NOTHING_TO_DO = 0.6;

/* Returning from inside a loop would drop the items still to come. */
static bool in_loop(const Site *site) {
    for (const Node *node = site->statement->parent; node != site->function; node = node->parent)
        if (node->kind == NODE_EACH || node->kind == NODE_WHILE)
            return true;
    return false;
}

static void propose_return(const Site *site, const Hazard *hazard, const StandIn *result) {
    propose_guarding(site, hazard->unsafe, CODE(site, FORM_RETURN, result->code), PRIOR * result->fit,
                     str_format(site->arena, "return %.*s for %s", STR_ARGS(result->code.text), hazard->what));
}

static void guard(const Site *site, const Hazard *hazard) {
    const Value *value = site_value(site, hazard->subject);
    bool empty_input = value && value->length == 0 && site_parameter(site, hazard->subject);
    StandIns results = stand_ins_for_result(site);
    if (empty_input && results.count)
        stand_ins_add(site, &results, code_of(site, hazard->subject), FIT_UNCHANGED);
    for (size_t i = 0; i < results.count; i++)
        propose_return(site, hazard, &results.items[i]);

    /* A function that gives nothing is there for its effects, which may be skipped only if there is nothing to do. */
    if (empty_input && results.count == 0)
        propose_guarding(site, hazard->unsafe, CODE(site, FORM_RETURN_NOTHING, {{0}, BIND_ATOM}),
                         PRIOR * FIT_NOTHING_TO_DO, "return at once for an empty value");
}

void family_guard_return(const Site *site) {
    if (!site->function || in_loop(site) || !hazard_reaches(site, site->statement))
        return;
    Hazards hazards = hazards_at(site);
    for (size_t i = 0; i < hazards.count; i++)
        guard(site, &hazards.items[i]);
}
