/* A mistyped name, attribute or keyword, replaced by a near one that the file or the language has. */
#include "base/near.h"
#include "propose/crashes/code.h"
#include "propose/crashes/families.h"

static const double PRIOR_ONE_SLIP = 0.85;
static const double PRIOR_MORE_SLIPS = 0.5;
enum { MAX_NAMES = 6 };

typedef struct {
    const Site *site;
    const Node *typed;
    StrList tried;
} Speller;

static void try_name(Speller *speller, Str name) {
    const Site *site = speller->site;
    int slips = near_distance(speller->typed->text, name);
    if (slips < 0 || str_equal(name, speller->typed->text) || speller->tried.count == MAX_NAMES)
        return;
    for (size_t i = 0; i < speller->tried.count; i++)
        if (str_equal(speller->tried.items[i], name))
            return;
    LIST_PUSH(site->arena, &speller->tried, name);
    propose_edit(site, (Edit){speller->typed->span, name}, slips <= 1 ? PRIOR_ONE_SLIP : PRIOR_MORE_SLIPS,
                 str_format(site->arena, "read '%.*s' as '%.*s'", STR_ARGS(speller->typed->text), STR_ARGS(name)));
}

/* The name in the focus that the exception complains of, or NULL. */
static const Node *mistyped(const Site *site) {
    const Node *focus = site->focus;
    const Node *name = NULL;
    if (site->fault.kind == FAULT_UNKNOWN_NAME && focus->kind == NODE_NAME)
        name = focus;
    if (site->fault.kind == FAULT_NO_MEMBER && focus->kind == NODE_MEMBER)
        name = node_child(focus, ROLE_NAME);
    const Node *argument =
        site->fault.kind == FAULT_UNKNOWN_KEYWORD ? node_first(node_child(focus, ROLE_ARGUMENTS)) : NULL;
    for (; argument && !(name && str_equal(name->text, site->fault.subject)); argument = node_next(argument))
        name = node_child(argument, ROLE_NAME);
    return name && str_equal(name->text, site->fault.subject) ? name : NULL;
}

static void try_methods(Speller *speller, const NamedKind *methods) {
    ValueKind kind = site_kind(speller->site, node_child(speller->site->focus, ROLE_VALUE));
    for (; methods->name; methods++)
        if (methods->kind == kind)
            try_name(speller, str_from(methods->name));
}

/* `total` for `self.total` */
static void try_own_member(const Site *site) {
    Code member = CODE(site, FORM_MEMBER, code_atom(str_from(site->spelling->own_object)), code_of(site, site->focus));
    if (find_mention(node_above(site->focus, NODE_CLASS), member.text))
        propose_replacing(site, site->focus, member, PRIOR_ONE_SLIP, "use the object's own field");
}

void family_near_name(const Site *site) {
    Speller speller = {.site = site, .typed = mistyped(site)};
    if (!speller.typed)
        return;
    const Value *owner =
        site->fault.kind == FAULT_NO_MEMBER ? site_value(site, node_child(site->focus, ROLE_VALUE)) : NULL;
    if (owner && owner->names.count) {
        for (size_t i = 0; i < owner->names.count; i++)
            try_name(&speller, str_from(owner->names.items[i]));
        return;
    }
    if (site->fault.kind == FAULT_UNKNOWN_NAME)
        try_own_member(site);
    bool wants_variable = site->fault.kind == FAULT_UNKNOWN_NAME;
    for (const Node *node = site->root; node < node_end(site->root); node++) {
        bool is_attribute = node->role == ROLE_NAME && node_is(node->parent, NODE_MEMBER);
        if (node->kind == NODE_NAME && !(wants_variable && is_attribute))
            try_name(&speller, node->text);
    }
    for (const char *const *builtin = site->spelling->builtins; wants_variable && *builtin; builtin++)
        try_name(&speller, str_from(*builtin));
    if (site->fault.kind == FAULT_NO_MEMBER) {
        try_methods(&speller, site->spelling->readers);
        try_methods(&speller, site->spelling->mutators);
    }
}
