/* An index past the end of a text: s[0] becomes s[:1], which is the same character, or nothing. */
#include "propose/crashes/code.h"
#include "propose/crashes/families.h"

static const double PRIOR_TEXT = 0.8;
static const double PRIOR_DOUBTFUL = 0.2;

static Code slice_at(const Site *site, Code text, const Node *index) {
    if (str_is(index->text, "0"))
        return CODE(site, FORM_FIRST_SLICE, text);
    if (str_is(index->text, "-1"))
        return CODE(site, FORM_LAST_SLICE, text);
    Code start = code_of(site, index);
    return CODE(site, FORM_SLICE, text, start, CODE(site, FORM_SUCCESSOR, start));
}

void family_slice(const Site *site) {
    const Node *index = sole_index(site->focus);
    const Node *text = node_child(site->focus, ROLE_VALUE);
    if (site->fault.kind != FAULT_BAD_INDEX || !index || !text)
        return;
    bool is_text = site_kind(site, text) == VALUE_STR;
    if ((!is_text && site_value(site, text)) || !site_is_pure(site, index) || site_is_written(site, site->focus))
        return;
    /* An empty text is in every other, which is seldom what such a test means. */
    bool is_sought = has_operator(site->focus->parent, "in") || has_operator(site->focus->parent, "not in");
    bool may_spin = site->statement->kind == NODE_WHILE && has_operator(site->focus->parent, "!=");
    propose_replacing(site, site->focus, slice_at(site, code_of(site, text), index),
                      is_text && !is_sought && !may_spin ? PRIOR_TEXT : PRIOR_DOUBTFUL,
                      "slice, so that a short text gives an empty one");
}
