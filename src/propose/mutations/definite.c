#include "propose/mutations/definite.h"

#include "source/tokens.h"

/* One in another branch of an `if` around the unit does not count. */
static bool may_have_run(const Spot *spot, const Node *assignment) {
    const Node *common = assignment->parent;
    while (!node_within(spot->unit, common))
        common = common->parent;
    return common->kind != NODE_IF || node_within(assignment, node_child(common, ROLE_CONDITION));
}

static bool may_be_set(const Spot *spot, const Node *name) {
    for (const Node *node = node_end(name); node < spot->unit; node++)
        if (is_target(node) && str_equal(node->text, name->text) && may_have_run(spot, node))
            return true;
    return false;
}

void definite_survey(Spot *spot) {
    for (const Node *node = spot->function; node && node < spot->unit; node++) {
        bool lacks_value = node->kind == NODE_INITIALISED && !node_child(node, ROLE_VALUE);
        const Node *name = lacks_value ? node_first(node) : NULL;
        if (name && node_within(spot->unit, node->parent->parent) && !may_be_set(spot, name))
            *map_slot(spot->arena, &spot->unset, name->text) = spot;
    }
}

static bool reads_unset(const Spot *spot, Str code) {
    StrList tokens = tokens_of(spot->arena, code);
    for (size_t i = 0; i < tokens.count; i++) {
        if (!map_find(&spot->unset, tokens.items[i]) || (i && str_is(tokens.items[i - 1], ".")))
            continue;
        Str rest = str_trim(str_skip(code, (size_t)(tokens.items[i].data - code.data) + tokens.items[i].len));
        if (!str_starts(rest, "= "))
            return true;
    }
    return false;
}

bool definite_refuses(const Spot *spot, const Edit *edit) {
    const Node *unit = spot->unit;
    if (unit->kind == NODE_CALL && edit->span.end == unit->span.start)
        return true;
    /* A compound statement may set a variable before it reads it. */
    if (node_child(unit, ROLE_BODY) || !span_contains(unit->span, edit->span) || edit->span.start == unit->span.end)
        return false;
    Edit own = {{edit->span.start - unit->span.start, edit->span.end - unit->span.start}, edit->text};
    return reads_unset(spot, edits_apply(spot->arena, unit->text, &(Edits){&own, 1, 1})) &&
           !reads_unset(spot, unit->text);
}
