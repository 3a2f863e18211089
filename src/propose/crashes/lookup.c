/* A missing key: d[k] becomes d.get(k, default), or whatever keeps a write from being lost. */
#include "propose/crashes/families.h"
#include "propose/crashes/stand_in.h"

static const double PRIOR_READ = 0.8;
static const double PRIOR_FIRST_ENTRY = 0.8;
static const double PRIOR_DELETE = 0.7;
static const double FIT_LIKE_SIBLINGS = 0.85;
static const double FIT_KEY_ITSELF = 0.2; /* as in a table of aliases */

typedef struct {
    const Node *table, *key;
} Lookup;

/* The defaults that the file gives the same key, or the same table, elsewhere. */
static StandIns defaults_elsewhere(const Site *site, Lookup lookup) {
    StandIns defaults = {0};
    for (const Node *call = site->root; call < node_end(site->root); call++) {
        if (call->kind != NODE_CALL || !str_is(call_name(call), site->spelling->lookup_method))
            continue;
        Nodes arguments = site_operands(site, call);
        const Node *table = node_child(node_child(call, ROLE_CALLEE), ROLE_VALUE);
        if (!table || arguments.count != 2 || !is_literal(arguments.items[1]))
            continue;
        const Node *key = arguments.items[0];
        bool same = is_literal(lookup.key) ? str_equal(key->text, lookup.key->text)
                                           : !is_literal(key) && str_equal(table->text, lookup.table->text);
        if (same)
            stand_ins_add(site, &defaults, code_of(site, arguments.items[1]), 1);
    }
    return defaults;
}

/* Whether the function reads other entries of the table as optional, with no default. */
static bool has_optional_entries(const Site *site, Lookup lookup) {
    Nodes calls = site_own_nodes(site, NODE_CALL);
    for (size_t i = 0; i < calls.count; i++) {
        const Node *call = calls.items[i];
        const Node *table = call_receiver(call);
        if (table && str_equal(table->text, lookup.table->text) &&
            str_is(call_name(call), site->spelling->lookup_method) && site_operands(site, call).count == 1)
            return true;
    }
    return false;
}

static void propose_read(const Site *site, Lookup lookup) {
    Code table = code_of(site, lookup.table);
    Code key = code_of(site, lookup.key);
    StandIns defaults = defaults_elsewhere(site, lookup);
    if (defaults.count == 0)
        defaults = stand_ins_for(site, site->focus);
    if (has_optional_entries(site, lookup))
        stand_ins_add(site, &defaults, code_empty(site, VALUE_NONE), FIT_LIKE_SIBLINGS);
    if (!is_literal(lookup.key) && site_is_pure(site, lookup.key))
        stand_ins_add(site, &defaults, key, FIT_KEY_ITSELF);
    for (size_t i = 0; i < defaults.count; i++) {
        const StandIn *fallback = &defaults.items[i];
        Code read = CODE(site, stand_in_is_null(site, fallback) ? FORM_GET : FORM_GET_OR, table, key, fallback->code);
        propose_replacing(site, site->focus, read, PRIOR_READ * fallback->fit, "use a default for a missing key");
    }
}

/* d[k] += n */
static void propose_tally(const Site *site, Lookup lookup) {
    const Node *update = site->focus->parent;
    const Node *sign = node_child(update, ROLE_OPERATOR);
    const Node *amount = node_child(update, ROLE_RIGHT);
    if (!sign || !amount || !site_is_pure(site, site->focus) || !(str_is(sign->text, "+=") || str_is(sign->text, "-=")))
        return;
    Code start = code_empty(site, stand_in_kind(site, site->focus));
    if (start.text.len == 0)
        return;
    Code read = CODE(site, FORM_GET_OR, code_of(site, lookup.table), code_of(site, lookup.key), start);
    Code plain_sign = code_atom(str_slice(sign->text, 0, 1));
    Code tally = CODE(site, FORM_UPDATE, code_of(site, site->focus), read, plain_sign, code_of(site, amount));
    propose_replacing(site, update, tally, PRIOR_FIRST_ENTRY, "start a missing entry from nothing");
}

/* d[k].append(x), d[k][j] = x */
static void propose_first_entry(const Site *site, Lookup lookup) {
    Code empty = code_empty(site, stand_in_kind(site, site->focus));
    if (site->focus->role != ROLE_VALUE || empty.text.len == 0)
        return;
    Code entry = CODE(site, FORM_GET_OR_ADD, code_of(site, lookup.table), code_of(site, lookup.key), empty);
    propose_replacing(site, site->focus, entry, PRIOR_FIRST_ENTRY, "make a missing entry on first use");
}

void family_lookup(const Site *site) {
    const Node *focus = site->focus;
    Lookup lookup = {node_child(focus, ROLE_VALUE), sole_index(focus)};
    if (site->fault.kind != FAULT_MISSING_KEY || !lookup.key || !lookup.table)
        return;
    if (!site_is_written(site, focus)) {
        propose_read(site, lookup);
    } else if (focus->parent->kind == NODE_UPDATE) {
        propose_tally(site, lookup);
    } else if (focus->parent->kind == NODE_DELETE) {
        Code removal = CODE(site, FORM_REMOVE_KEY, code_of(site, lookup.table), code_of(site, lookup.key));
        propose_replacing(site, focus->parent, removal, PRIOR_DELETE, "remove a key only if it is there");
    } else {
        propose_first_entry(site, lookup);
    }
}
