/* An attribute that only some objects have: `getattr(node, "label", None)`. */
#include "propose/templates/families.h"
#include "propose/templates/stand_in.h"

static const double PRIOR = 0.8;

void family_member_default(const Site *site) {
    const Node *member = site->focus;
    const Node *object = node_child(member, ROLE_VALUE);
    const Node *name = node_child(member, ROLE_NAME);
    if (site->fault.kind != FAULT_NO_MEMBER || member->kind != NODE_MEMBER || !object || !name)
        return;
    if (!str_equal(name->text, site->fault.subject) || member->role == ROLE_CALLEE || site_is_written(site, member))
        return;
    StandIns stand_ins = stand_ins_for(site, member);
    for (size_t i = 0; i < stand_ins.count; i++) {
        Code read = CODE(site, FORM_MEMBER_OR, code_of(site, object), code_of(site, name), stand_ins.items[i].code);
        Site named = site_with_idea(site, "field", stand_ins.items[i].code.text);
        propose_replacing(&named, member, read, PRIOR * stand_ins.items[i].fit,
                          "use a default for a missing attribute");
    }
}
