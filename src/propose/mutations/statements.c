/* A statement that should not be there, or that is in the wrong place. */
#include "propose/mutations/families.h"
#include "propose/mutations/placing.h"
#include "source/layout.h"
#include "source/lines.h"

enum { FURTHEST_MOVE = 4 };

static const double PRIOR_DELETED = 0.012;
static const double PRIOR_REORDERED = 0.05; /* by one place; and less for each further */
static const double PRIOR_OUTDENTED = 0.12;
static const double PRIOR_INDENTED = 0.03;
static const double PRIOR_UNGUARDED = 0.01;

void mutate_by_deleting(const Spot *spot) {
    Edit edit;
    bool is_compound = node_child(spot->unit, ROLE_BODY);
    if (place_removal(spot, spot->unit, &edit))
        offer_edits(spot, &edit, 1, is_compound ? PRIOR_DELETED / 4 : PRIOR_DELETED, "delete a statement");
}

/* The last statement of a block that only indentation marks stays on its line. */
static void outdent(const Spot *spot, const Node *target, Str statement, double prior) {
    Str text = spot->source->text;
    const Node *unit = spot->unit;
    Span span = {line_start(text, unit->span.start), unit->span.end};
    Term indent = term_atom(line_indent(text, target->span.start));
    if (previous_sibling(unit) && layout_owns_line(text, unit) && !spot->spelling->forms[FORM_BLOCK].pattern)
        offer_text(spot, span, WRITE(spot, "$1$2", indent, term_atom(statement)).text, prior,
                   "move a statement out of its block");
}

static void move(const Spot *spot, const Node *target, bool goes_after, double prior) {
    Edit edits[2];
    if (is_jump(spot->unit) && (!goes_after || node_next(target))) /* what follows would never run */
        return;
    if (!target || !unit_is(target) || !spot_wants(spot, prior) || !place_removal(spot, spot->unit, &edits[0]))
        return;
    Str text = place_copy(spot, spot->source, spot->unit, target);
    if (!(goes_after ? place_after(spot, target, text, &edits[1]) : place_before(spot, target, text, &edits[1])))
        return;
    if (goes_after && target->span.end == spot->unit->span.end)
        outdent(spot, target, text, prior);
    else
        offer_edits(spot, edits, COUNT(edits), prior, "move a statement");
}

static const Node *first_inside(const Node *compound) {
    const Node *body = node_child(compound, ROLE_BODY);
    return node_is(body, NODE_BLOCK) ? node_first(body) : body;
}

static void move_inside(const Spot *spot, const Node *compound, bool is_earlier) {
    const Node *first = node_is(compound, NODE_FUNCTION) ? NULL : first_inside(compound);
    if (!first)
        return;
    move(spot, first->parent->kind == NODE_BLOCK ? last_child(first->parent) : first, true,
         PRIOR_INDENTED / (is_earlier ? 1 : 3));
    move(spot, first, false, PRIOR_INDENTED / (is_earlier ? 3 : 1));
}

/* The whole `if` or loop that a statement is directly in, or NULL. */
static const Node *compound_around(const Node *unit) {
    const Node *outer = unit_of(unit->parent);
    while (outer && (outer->role == ROLE_ALTERNATIVE || (outer->kind == NODE_IF && outer->parent->kind == NODE_ELSE)))
        outer = unit_of(outer->parent);
    return node_is(outer, NODE_FUNCTION) ? NULL : outer;
}

/* An `if` with no other branch gives way to its body. */
static void unguard(const Spot *spot) {
    const Node *unit = spot->unit;
    const Node *first = first_inside(unit);
    if (unit->kind != NODE_IF || node_child(unit, ROLE_ALTERNATIVE) || !first || !place_is_open(spot, unit))
        return;
    Node body = {.span = {first->span.start, (first->parent == unit ? first : last_child(first->parent))->span.end}};
    offer_text(spot, unit->span, place_copy(spot, spot->source, &body, unit), PRIOR_UNGUARDED, "do it without a test");
}

void mutate_by_moving(const Spot *spot) {
    const Node *unit = spot->unit;
    const Node *earlier = node_holds_statements(unit->parent) ? previous_sibling(unit) : NULL;
    const Node *later = node_holds_statements(unit->parent) ? node_next(unit) : NULL;
    move(spot, compound_around(unit), true, later ? PRIOR_OUTDENTED / 4 : PRIOR_OUTDENTED);
    move(spot, compound_around(unit), false, earlier ? PRIOR_OUTDENTED / 4 : PRIOR_OUTDENTED);
    for (int distance = 1; distance <= FURTHEST_MOVE; distance++) {
        move(spot, earlier, false, PRIOR_REORDERED / (distance * distance));
        move(spot, later, true, PRIOR_REORDERED / (distance * distance));
        if (distance <= 2) {
            move_inside(spot, earlier, true);
            move_inside(spot, later, false);
        }
        earlier = earlier ? previous_sibling(earlier) : NULL;
        later = node_next(later);
    }
    unguard(spot);
}
