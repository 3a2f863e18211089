#include "propose/mutations/precautions.h"

#include <string.h>

#include "propose/mutations/families.h"
#include "propose/mutations/matching.h"
#include "propose/mutations/scope.h"
#include "propose/mutations/terms.h"
#include "propose/mutations/types.h"
#include "propose/mutations/writing.h"

/* Beside all other tests together. A crash is mostly mended where it happens. */
static const double WEIGHT_AT_THE_CRASH = 1.5;
static const double WEIGHT_EARLIER = 0.3;
static const double UNLISTED = 0.3;
static const double PRIOR_FALLBACK = 0.1;

static const Node *crashed_unit(const Spot *spot) {
    const Evidence *evidence = spot->pantry->task->evidence;
    if (!evidence->thrown || !evidence->frames.count || strcmp(evidence->frames.items[0].file, spot->source->name) != 0)
        return NULL;
    long line = evidence->frames.items[0].line;
    Nodes units = units_on_line(spot->arena, spot->source, line);
    const Node *unit = units.count ? units.items[0] : NULL;
    for (size_t i = 0; i < units.count; i++)
        unit = units.items[i] == spot->unit ? spot->unit : unit;
    return unit && unit >= spot->unit && function_around(unit) == spot->function ? unit : NULL;
}

static bool is_never_null(const Spot *spot, const Node *within, Term term) {
    const Node *node = within;
    while (node < node_end(within) && !str_equal(node->text, term.text))
        node++;
    return node < node_end(within) && (is_literal(node) || is_constant_name(spot, node));
}

static void add_matches(const Spot *spot, const Risk *risk, const Nodes *nodes, Precautions *out) {
    for (size_t i = 1; i < nodes->count; i++) {
        const Node *node = nodes->items[i];
        Term holes[MOST_HOLES] = {0};
        double weight = risk->weight * match_pattern(spot, node, risk->code, risk->holes, holes);
        if (weight == 0 || term_is_new_object(holes[0]) || scope_lacks(spot, node).count)
            continue;
        if (strstr(risk->danger, "null") && is_never_null(spot, node, holes[0]))
            continue;
        Precaution found = {node, write_pattern(spot, risk->danger, holes), write_pattern(spot, risk->safety, holes)};
        found.danger.weight = weight * (holes[0].is_assignable ? 1 : UNLISTED);
        LIST_PUSH(spot->arena, out, found);
    }
}

Precautions precautions_at(const Spot *spot) {
    const Node *unit = spot->idioms->risks ? crashed_unit(spot) : NULL;
    Precautions found = {0};
    if (!unit)
        return found;
    Nodes nodes = unit_nodes(spot->arena, unit);
    for (const Risk *risk = spot->idioms->risks; risk->exception; risk++)
        if (strstr(spot->pantry->task->evidence->thrown, risk->exception))
            add_matches(spot, risk, &nodes, &found);
    double total = UNLISTED;
    for (size_t i = 0; i < found.count; i++)
        total += found.items[i].danger.weight;
    for (Precaution *each = found.items; each < found.items + found.count; each++) {
        each->danger.weight *= (unit == spot->unit ? WEIGHT_AT_THE_CRASH : WEIGHT_EARLIER) / total;
        each->safety.weight = each->danger.weight;
    }
    return found;
}

void mutate_by_falling_back(const Spot *spot) {
    Precautions all = spot->unit->kind == NODE_RETURN ? (Precautions){0} : precautions_at(spot);
    for (const Precaution *each = all.items; each < all.items + all.count; each++) {
        for (size_t i = 0; i < spot->values.count; i++) {
            const Node *value = spot->values.items[i];
            if (!node_within(each->node, value) || value != whole_chain(value) || is_tested(value))
                continue;
            double base = PRIOR_FALLBACK * each->danger.weight;
            Terms others = terms_simple(spot, type_of(spot, value), spot->least / base);
            for (const Term *other = others.items; other < others.items + others.count; other++)
                offer_term(spot, value, WRITE(spot, "$1 ? $2 : $3", each->danger, *other, term_of(spot, value)),
                           base * other->weight, "fall back on another value");
        }
    }
}
