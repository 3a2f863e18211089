/* A key that is nearly one that the table has: mistyped, not quoted, or of another type. */
#include "base/near.h"
#include "propose/crashes/code.h"
#include "propose/crashes/families.h"

#include <string.h>

static const double PRIOR_UNQUOTED = 0.85;
static const double PRIOR_MISTYPED = 0.6; /* the slip may as well be in the data */
static const double PRIOR_AS_TEXT = 0.8;

/* Only such a key can be put between quotes as it is. */
static bool is_word(const char *key) {
    return strspn(key, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_- ") == strlen(key);
}

static void use_key(const Site *site, const Node *index, const char *key, double prior) {
    propose_replacing(site, index, CODE(site, FORM_QUOTED, code_atom(str_from(key))), prior,
                      str_format(site->arena, "look up '%s', which the table has", key));
}

void family_near_key(const Site *site) {
    const Node *index = sole_index(site->focus);
    const Value *table = site_value(site, node_child(site->focus, ROLE_VALUE));
    if (site->fault.kind != FAULT_MISSING_KEY || !index || !table)
        return;
    const Value *wanted = site_value(site, index);
    for (size_t i = 0; i < table->names.count; i++) {
        const char *key = table->names.items[i];
        if (index->kind == NODE_NAME && str_is(index->text, key))
            use_key(site, index, key, PRIOR_UNQUOTED);
        if (index->kind == NODE_STRING && is_literal(index) && is_word(key) &&
            near_distance(site->fault.subject, str_from(key)) >= 0)
            use_key(site, index, key, PRIOR_MISTYPED / (1 + near_distance(site->fault.subject, str_from(key)) / 2.0));
        if (wanted && wanted->kind == VALUE_INT && strcmp(wanted->repr, key) == 0)
            propose_replacing(
                site, index,
                CODE(site, FORM_CONVERT, code_atom(str_from(site->spelling->types[VALUE_STR])), code_of(site, index)),
                PRIOR_AS_TEXT, "look the number up as text");
    }
}
