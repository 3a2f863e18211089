/* A null where an empty value would do: `for x in (items or [])`. */
#include "propose/crashes/families.h"
#include "propose/crashes/hazard.h"
#include "propose/crashes/stand_in.h"

static const double PRIOR_COLLECTION = 0.85; /* no items at all is what a missing collection nearly always means */
static const double PRIOR_SCALAR = 0.5;

void family_or_default(const Site *site) {
    if (site->fault.kind == FAULT_REFUSED)
        return;
    Nodes operands = hazard_null_operands(site);
    for (size_t i = 0; i < operands.count; i++) {
        const Node *operand = operands.items[i];
        if (site_is_written(site, operand))
            continue;
        ValueKind kind = stand_in_kind(site, operand);
        double prior = kind == VALUE_LIST || kind == VALUE_DICT ? PRIOR_COLLECTION : PRIOR_SCALAR;
        StandIns stand_ins = stand_ins_for(site, operand);
        for (size_t j = 0; j < stand_ins.count; j++) {
            const StandIn *other = &stand_ins.items[j];
            if (stand_in_is_null(site, other))
                continue;
            Site named = site_with_idea(site, "null", other->code.text);
            propose_replacing(&named, operand, CODE(site, FORM_OR_DEFAULT, code_of(site, operand), other->code),
                              prior * other->fit,
                              str_format(site->arena, "treat a missing value as %.*s", STR_ARGS(other->code.text)));
        }
    }
}
