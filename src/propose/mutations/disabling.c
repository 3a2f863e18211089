/* Changes that only switch code off. They seldom mend anything, and show what weak tests let through. */
#include "propose/mutations/families.h"
#include "propose/mutations/placing.h"
#include "propose/mutations/writing.h"

static const double PRIOR_FORCED = 0.02;
static const double PRIOR_RETURNED = 0.005;

static Term truth(const Spot *spot, bool is_true) {
    const char *word = is_true ? spot->spelling->true_value : spot->spelling->empty[VALUE_BOOL];
    const char *number = is_true ? "1" : "0";
    return term_atom(str_from(word ? word : number));
}

/* Under a test, since Java refuses code that cannot be reached. */
static void return_early(const Spot *spot, Str statement) {
    Edit edit;
    if (place_before(spot, spot->unit, WRITE_FORM(spot, FORM_IF, truth(spot, true), term_atom(statement)).text, &edit))
        offer_edits(spot, &edit, 1, PRIOR_RETURNED, "return early");
}

void mutate_by_disabling(const Spot *spot) {
    mutate_by_deleting(spot);
    const Node *condition = node_child(spot->unit, ROLE_CONDITION);
    for (int is_true = 0; condition && is_true <= 1; is_true++)
        offer_text(spot, without_parentheses(condition)->span, truth(spot, is_true).text, PRIOR_FORCED, "force a test");
    if (!spot->function)
        return;
    return_early(spot, write_plain(spot, FORM_RETURN_NOTHING));
    const char *const *empty = spot->spelling->empty;
    const char *const values[] = {"0", "-1", empty[VALUE_NONE], empty[VALUE_BOOL], spot->spelling->true_value};
    for (size_t i = 0; i < COUNT(values); i++)
        if (values[i])
            return_early(spot, WRITE_FORM(spot, FORM_RETURN, term_atom(str_from(values[i]))).text);
}
