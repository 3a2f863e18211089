/* An attribute that only some objects have: `getattr(node, "label", None)`. */
#include "base/near.h"
#include "propose/crashes/families.h"
#include "propose/crashes/stand_in.h"

static const double PRIOR = 0.8;
static const double PRIOR_IF_NEAR_NAME = 0.45; /* the object may well have the value, under that name */

static bool has_near_name(const Site *site, const Node *object) {
    const Value *value = site_value(site, object);
    for (size_t i = 0; value && i < value->names.count; i++)
        if (near_distance(site->fault.subject, str_from(value->names.items[i])) >= 0)
            return true;
    return false;
}

void family_member_default(const Site *site) {
    const Node *member = site->focus;
    const Node *object = node_child(member, ROLE_VALUE);
    const Node *name = node_child(member, ROLE_NAME);
    if (site->fault.kind != FAULT_NO_MEMBER || member->kind != NODE_MEMBER || !object || !name)
        return;
    if (!str_equal(name->text, site->fault.subject) || member->role == ROLE_CALLEE || site_is_written(site, member))
        return;
    double prior = has_near_name(site, object) ? PRIOR_IF_NEAR_NAME : PRIOR;
    StandIns stand_ins = stand_ins_for(site, member);
    for (size_t i = 0; i < stand_ins.count; i++) {
        Code read = CODE(site, FORM_MEMBER_OR, code_of(site, object), code_of(site, name), stand_ins.items[i].code);
        Site named = site_with_idea(site, "field", stand_ins.items[i].code.text);
        propose_replacing(&named, member, read, prior * stand_ins.items[i].fit,
                          "use a default for a missing attribute");
    }
}
