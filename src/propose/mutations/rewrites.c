/* The language's own table of what gets written, and what may have been meant. */
#include "propose/mutations/families.h"
#include "propose/mutations/matching.h"

/* For a pattern that begins with a cast, in a language that will not narrow the result again by itself. */
static bool widens_too_far(const Spot *spot, const Node *node, const Pattern *pattern) {
    const TypeFacts *bound = type_of(spot, node).bound;
    Str to = str_from(pattern->to);
    if (!bound || !type_is_number(bound->type) || node_above(node, NODE_CAST))
        return false;
    bool takes_fractions = bound->type.kind == VALUE_FLOAT;
    return !takes_fractions &&
           (str_starts(to, "(double)") || (str_starts(to, "(long)") && str_is(bound->type.name, "int")));
}

static void rewrite(const Spot *spot, const Node *node, const Pattern *pattern) {
    Term holes[MOST_HOLES] = {0};
    double prior = pattern->prior * match_pattern(spot, node, pattern->from, pattern->holes, holes);
    if (prior < spot->least || prior == 0 || widens_too_far(spot, node, pattern))
        return;
    Terms results = terms_filling(spot, pattern, holes, spot->least / prior);
    for (size_t i = 0; i < results.count; i++)
        offer_term(spot, node, results.items[i], prior * results.items[i].weight, pattern->summary);
}

static void rewrite_by(const Spot *spot, const Pattern *patterns) {
    for (const Pattern *pattern = patterns; pattern && pattern->to; pattern++) {
        for (size_t i = 1; i < spot->nodes.count && pattern->prior >= spot->least; i++) {
            const Node *node = spot->nodes.items[i];
            if (!is_target(node) && node->role != ROLE_CALLEE && node->role != ROLE_DECLARATOR &&
                node->kind != NODE_OTHER)
                rewrite(spot, node, pattern);
        }
    }
}

void mutate_by_idiom(const Spot *spot) {
    rewrite_by(spot, spot->idioms->rewrites);
    rewrite_by(spot, spot->idioms->family_rewrites);
}
