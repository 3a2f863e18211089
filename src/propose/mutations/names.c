/* The wrong variable or member, two that are the wrong way round, or the wrong expression altogether. */
#include "base/near.h"
#include "propose/mutations/families.h"

/* Each is shared among the names or the terms that fit. */
static const double PRIOR_VARIABLE = 0.25;
static const double PRIOR_TARGET = 0.1;
static const double PRIOR_MEMBER = 0.2;
static const double PRIOR_EXPRESSION = 0.025;
static const double PRIOR_WHOLE_VALUE = 0.1; /* all that is assigned or returned */

static const double PRIOR_MISSPELT = 0.6;
static const double PRIOR_EXCHANGED = 0.04;
static const double PRIOR_RENAMED = 0.3; /* of changing one use: to change them all */

static void rename_all(const Spot *spot, const Node *name, Str text, double prior) {
    Edits edits = {0};
    for (size_t i = 0; i < spot->nodes.count && spot_wants(spot, prior); i++)
        if (is_variable(spot->nodes.items[i]) && str_equal(spot->nodes.items[i]->text, name->text))
            LIST_PUSH(spot->arena, &edits, (Edit){spot->nodes.items[i]->span, text});
    if (edits.count > 1)
        offer_edits(spot, edits.items, edits.count, prior, "use another variable throughout");
}

static void change_variable(const Spot *spot, const Node *name) {
    bool is_known = map_find(&spot->variables, name->text);
    bool is_written = is_target(name) || name->parent->kind == NODE_STEP;
    double base = is_written ? PRIOR_TARGET : PRIOR_VARIABLE;
    Terms others = terms_simple(spot, type_of(spot, name), is_known ? spot->least / base : 0);
    for (const Term *other = others.items; other < others.items + others.count; other++) {
        bool is_name = map_find(&spot->variables, other->text);
        if (!is_known && is_name && near_distance(name->text, other->text) >= 0)
            offer_term(spot, name, *other, PRIOR_MISSPELT, "mend a misspelt name");
        if ((!other->is_assignable && (is_written || !is_name)) || (is_written && other->is_final))
            continue;
        double prior = base * other->weight * (is_known ? 1 : 0.1);
        offer_term(spot, name, *other, prior, "use another variable");
        rename_all(spot, name, other->text, prior * PRIOR_RENAMED);
    }
}

/* The members that the owner's type is known to have, or else those that the file names on the same owner. */
static Members members_for(const Spot *spot, const Node *member) {
    const Node *owner = node_first(member);
    Members members = type_members(spot, type_of(spot, owner));
    bool are_known = members.count > 0;
    const Node *root = spot->source->root;
    for (const Node *node = root; !are_known && node < node_end(root); node++)
        if (node->kind == NODE_MEMBER && node->role != ROLE_CALLEE && str_equal(node_first(node)->text, owner->text) &&
            find_mention(root, node->text) == node)
            LIST_PUSH(spot->arena, &members, (Member){.name = last_child(node)->text});
    return members;
}

static void change_member(const Spot *spot, const Node *member) {
    const Node *name = last_child(member);
    Members members = members_for(spot, member);
    Type own = type_of(spot, member);
    double total = 0;
    for (size_t i = 0; i < members.count; i++)
        total += type_fit(spot, own, members.items[i].type);
    for (const Member *other = members.items; total > 0 && other < members.items + members.count; other++) {
        bool is_misspelt = !type_is_known(own) && near_distance(name->text, other->name) >= 0;
        double prior = is_misspelt ? PRIOR_MEMBER : PRIOR_MEMBER * type_fit(spot, own, other->type) / total;
        offer_everywhere(spot, name, other->name, prior, "use another member");
    }
}

static void exchange(const Spot *spot, const Node *first, const Node *second) {
    bool are_alike =
        (is_variable(first) && is_variable(second)) || (first->kind == second->kind && first->parent == second->parent);
    bool are_operands = first->parent == second->parent && first->parent->kind == NODE_BINARY; /* see operators.c */
    if (!are_alike || are_operands || node_within(second, first))
        return;
    double prior = PRIOR_EXCHANGED * type_fit_exchanged(spot, first, second);
    const Edit edits[] = {{first->span, second->text}, {second->span, first->text}};
    offer_edits(spot, edits, COUNT(edits), spot->values.count > 8 ? prior / 3 : prior, "exchange two values");
}

void mutate_names(const Spot *spot) {
    enum { MOST_EXCHANGED = 40 };
    for (size_t i = 0; i < spot->nodes.count; i++) {
        const Node *node = spot->nodes.items[i];
        bool is_loop_variable = is_target(node) && spot->unit->kind == NODE_EACH;
        if (is_variable(node) && !is_loop_variable && spot->unit->kind != NODE_FUNCTION)
            change_variable(spot, node);
        if (node->kind == NODE_MEMBER && node->role != ROLE_CALLEE && spot->least <= PRIOR_MEMBER)
            change_member(spot, node);
        if (node->kind == NODE_TUPLE && is_target(node) && count_children(node) == 2)
            exchange(spot, node_first(node), last_child(node));
    }
    for (size_t i = 0; i < spot->values.count && i < MOST_EXCHANGED; i++)
        for (size_t j = i + 1; j < spot->values.count && j < MOST_EXCHANGED; j++)
            exchange(spot, spot->values.items[i], spot->values.items[j]);
}

static bool is_whole_value(const Node *value) {
    NodeKind above = value->parent->kind;
    return above == NODE_RETURN || above == NODE_ASSIGN || above == NODE_INITIALISED || above == NODE_UPDATE;
}

void mutate_expressions(const Spot *spot) {
    for (size_t i = 0; i < spot->values.count; i++) {
        const Node *value = spot->values.items[i];
        if (is_tested(value) || value->kind == NODE_GROUP)
            continue;
        double base = is_whole_value(value) ? PRIOR_WHOLE_VALUE : PRIOR_EXPRESSION;
        base /= value->size > 3 && value->kind != NODE_STRING ? (double)value->size / 3 : 1;
        Terms others = terms_like(spot, type_of(spot, value), spot->least / base);
        for (size_t j = 0; j < others.count; j++)
            offer_term(spot, value, others.items[j], base * others.items[j].weight, "use another value");
    }
}
