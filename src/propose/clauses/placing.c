#include "propose/clauses/placing.h"

#include "source/layout.h"

#include <ctype.h>

Gaps gaps_at(const ClauseSite *site) {
    Gaps gaps = {0};
    const Node *unit = site->unit;
    if (site_is_head(site) && !site->clause->body)
        LIST_PUSH(site->arena, &gaps, (Gap){NULL, true});
    if (site_is_head(site) || unit->kind == NODE_LOGICAL)
        return gaps;
    LIST_PUSH(site->arena, &gaps, (Gap){unit, false});
    if (!node_next(unit))
        LIST_PUSH(site->arena, &gaps, (Gap){unit, true});
    return gaps;
}

size_t gap_offset(const ClauseSite *site, Gap gap) {
    if (!gap.goal)
        return site->clause->head->span.end;
    return gap.is_after ? gap.goal->span.end : gap.goal->span.start;
}

static Str lead_of(const ClauseSite *site, Str text, const Node *goal) {
    return layout_owns_line(text, goal) ? layout_new_line(site->arena, text, goal->span.start) : str_from(" ");
}

Str rule_indent(const ClauseSite *site) {
    const Clauses *all = &site->program->clauses;
    const Clause *model = site->clause;
    for (size_t i = 0; !model->body && i < all->count; i++)
        if (all->items[i]->source == model->source && all->items[i]->body)
            model = all->items[i];
    return model->body ? lead_of(site, site->text, node_first(model->body)) : str_from(" ");
}

/* The goal that is an argument, or that follows `\+`, has no parentheses of its own. */
static bool needs_parentheses(const Node *block) {
    NodeKind kind = block->parent->kind;
    return kind == NODE_CALL || kind == NODE_NOT || kind == NODE_BINARY;
}

Edit goal_inserted(const ClauseSite *site, Gap gap, Str goal) {
    size_t at = gap_offset(site, gap);
    if (!gap.goal)
        return (Edit){{at, at}, site_format(site, " :-%.*s%.*s", STR_ARGS(rule_indent(site)), STR_ARGS(goal))};
    if (needs_parentheses(gap.goal->parent)) {
        Str first = gap.is_after ? gap.goal->text : goal;
        Str second = gap.is_after ? goal : gap.goal->text;
        return (Edit){gap.goal->span, site_format(site, "(%.*s, %.*s)", STR_ARGS(first), STR_ARGS(second))};
    }
    Str lead = lead_of(site, site->text, gap.goal);
    if (gap.is_after)
        return (Edit){{at, at}, site_format(site, ",%.*s%.*s", STR_ARGS(lead), STR_ARGS(goal))};
    return (Edit){{at, at}, site_format(site, "%.*s,%.*s", STR_ARGS(goal), STR_ARGS(lead))};
}

Edit plain_goal_inserted(const ClauseSite *site, Gap gap, Str goal) {
    bool needs_braces = gap.goal && is_in_grammar(gap.goal);
    return goal_inserted(site, gap, needs_braces ? site_format(site, "{ %.*s }", STR_ARGS(goal)) : goal);
}

Edit goals_removed(const ClauseSite *site, const Node *first, const Node *last) {
    const Node *next = node_next(last);
    const Node *previous = previous_sibling(first);
    Str nothing = str_from("");
    if (next)
        return (Edit){{first->span.start, next->span.start}, nothing};
    if (previous)
        return (Edit){{previous->span.end, last->span.end}, nothing};
    if (first->parent == site->clause->body && has_operator(site->clause->node, ":-"))
        return (Edit){{site->clause->head->span.end, last->span.end}, nothing};
    return (Edit){{first->span.start, last->span.end}, str_from(is_in_grammar(first) ? "[]" : "true")};
}

Str operator_spelled(const ClauseSite *site, const Node *old, Str text) {
    char before = site->text.data[old->span.start - 1];
    char after = site->text.data[old->span.end];
    bool is_word = isalpha((unsigned char)text.data[0]);
    return site_format(site, "%s%.*s%s", is_word && !isspace((unsigned char)before) ? " " : "", STR_ARGS(text),
                       is_word && !isspace((unsigned char)after) ? " " : "");
}

Str goal_negated(const ClauseSite *site, const Node *goal) {
    const Sign *sign = operator_of(site->idioms, goal);
    if (sign && sign->opposite)
        return site_format(site, "%.*s %s %.*s", STR_ARGS(node_first(goal)->text), sign->opposite,
                           STR_ARGS(last_child(goal)->text));
    if (goal->kind == NODE_NOT || term_is(goal, "not", 1))
        return last_child(goal)->text;
    return site_format(site, "\\+ %.*s", STR_ARGS(goal->text));
}
