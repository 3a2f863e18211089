/* More parts, or fewer, than there are names for them. */
#include "propose/crashes/code.h"
#include "propose/crashes/families.h"

static const double PRIOR_PADDED_TEXT = 0.5;
static const double PRIOR_PADDED_NULL = 0.35;
static const double PRIOR_FIRST_PARTS = 0.35;

void family_unpack(const Site *site) {
    const Node *names = node_child(site->focus, ROLE_LEFT);
    const Node *parts = node_child(site->focus, ROLE_RIGHT);
    if (site->focus->kind != NODE_ASSIGN || !names || !parts)
        return;
    Code count = code_number(site, count_children(names));
    if (site->fault.kind == FAULT_TOO_MANY_PARTS)
        propose_replacing(site, parts, CODE(site, FORM_PREFIX, code_of(site, parts), count), PRIOR_FIRST_PARTS,
                          "use the first parts, and ignore the rest");
    if (site->fault.kind != FAULT_TOO_FEW_PARTS || site_kind(site, parts) != VALUE_LIST)
        return;
    if (str_ends(call_name(parts), site->spelling->split_method))
        propose_replacing(site, parts,
                          CODE(site, FORM_PADDED, code_of(site, parts), code_empty(site, VALUE_STR), count),
                          PRIOR_PADDED_TEXT, "take the missing parts as empty");
    propose_replacing(site, parts, CODE(site, FORM_PADDED, code_of(site, parts), code_empty(site, VALUE_NONE), count),
                      PRIOR_PADDED_NULL, "take the missing parts as missing values");
}
