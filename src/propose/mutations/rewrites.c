/* The language's own table of what gets written, and what may have been meant. */
#include "propose/mutations/families.h"
#include "propose/mutations/scope.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const Spot *spot;
    const Node *whole;
    const Node *holes[MOST_HOLES];
} Match;

static bool match_from(Match *match, const char *pattern, size_t at);

/* A hole takes any one node that begins here, the largest first. */
static bool match_hole(Match *match, const char *pattern, size_t at) {
    const Node **hole = &match->holes[pattern[1] - '1'];
    const Node *earlier = *hole;
    for (const Node *node = match->whole + 1; node < node_end(match->whole) && node->span.start <= at; node++) {
        if (node->span.start != at || node->role == ROLE_OPERATOR || node->role == ROLE_ARGUMENTS ||
            node->kind == NODE_SLICE || node->kind == NODE_KEYWORD ||
            (earlier && !str_equal(earlier->text, node->text)))
            continue;
        *hole = node;
        if (match_from(match, pattern + 2, node->span.end))
            return true;
    }
    *hole = earlier;
    return false;
}

static bool match_from(Match *match, const char *pattern, size_t at) {
    const char *text = match->spot->source->text.data;
    size_t end = match->whole->span.end;
    for (;; pattern++, at++) {
        pattern += strspn(pattern, " ");
        while (at < end && isspace((unsigned char)text[at]))
            at++;
        if (!*pattern || at == end)
            return !*pattern && at == end;
        if (*pattern == '$')
            return match_hole(match, pattern, at);
        if (*pattern != text[at])
            return false;
    }
}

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
    Match match = {.spot = spot, .whole = node};
    bool wraps = strcmp(pattern->from, "$1") == 0;
    if (wraps)
        match.holes[0] = node;
    if (wraps ? !scope_is_value(node) || is_literal(node) || node->kind == NODE_GROUP
              : !match_from(&match, pattern->from, node->span.start))
        return;
    Term holes[MOST_HOLES] = {0};
    double prior = pattern->prior;
    for (size_t i = 0; i < MOST_HOLES; i++) {
        if (!match.holes[i])
            continue;
        holes[i] = term_of(spot, match.holes[i]);
        prior *= type_fit_hole(spot, pattern->holes[i], holes[0].type, &holes[i]);
    }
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
