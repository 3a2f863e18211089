/* Parentheses that are missing, or that should not be there. */
#include "propose/mutations/families.h"

static const double PRIOR_REGROUPED = 0.1;
static const double PRIOR_TREACHEROUS = 0.4;
static const double PRIOR_UNGROUPED = 0.05;
static const double PRIOR_MACRO = 0.4;

static bool is_chain(const Node *node) {
    return node->kind == NODE_BINARY || node->kind == NODE_COMPARE || node->kind == NODE_LOGICAL ||
           (node->kind == NODE_ASSIGN && is_tested(node));
}

/* Where a test is no number, parentheses cannot reach into a comparison from outside. */
static bool is_link(const Spot *spot, const Node *node) {
    if (spot->facts && node->kind == NODE_COMPARE)
        return false;
    return is_chain(node) || node->kind == NODE_NOT || node->kind == NODE_UNARY || node->kind == NODE_CAST ||
           node->kind == NODE_CHOICE;
}

typedef struct {
    Indexes starts, ends;
} Bounds;

/* Where the operands of a run of operators begin and end. A prefix may be inside new parentheses, or before them. */
static void find_bounds(const Spot *spot, const Node *node, Bounds *bounds) {
    if (!bounds->starts.count || bounds->starts.items[bounds->starts.count - 1] != node->span.start)
        LIST_PUSH(spot->arena, &bounds->starts, node->span.start);
    if (!is_link(spot, node)) {
        LIST_PUSH(spot->arena, &bounds->ends, node->span.end);
        return;
    }
    for (const Node *child = node_first(node); child; child = node_next(child))
        if (child->role != ROLE_OPERATOR && child->role != ROLE_TYPE)
            find_bounds(spot, child, bounds);
}

static bool joins(const Spot *spot, const Node *node, SignClass class) {
    return is_chain(node) && sign_of(spot, node) && sign_of(spot, node)->class == class;
}

/* Mixtures whose precedence few remember, and that careful code spells out with parentheses. */
static bool is_treacherous(const Spot *spot, const Node *node) {
    for (const Node *part = node_first(node); part; part = node_next(part)) {
        if (!is_link(spot, part))
            continue;
        bool differs = sign_of(spot, part) != sign_of(spot, node);
        bool mixes_logic = joins(spot, node, SIGN_LOGIC) && joins(spot, part, SIGN_LOGIC) && differs;
        bool mixes_bits = joins(spot, node, SIGN_BITS) && is_chain(part) && differs;
        bool adds_remainder = joins(spot, node, SIGN_ARITHMETIC) && has_operator(part, "%") && differs;
        bool assigns_test = node->kind == NODE_ASSIGN && part->kind == NODE_COMPARE;
        if (mixes_logic || mixes_bits || adds_remainder || assigns_test || is_treacherous(spot, part))
            return true;
    }
    return false;
}

static void regroup(const Spot *spot, const Node *whole) {
    enum { FEW_OPERANDS = 4, MOST_OPERANDS = 10 };
    Bounds bounds = {0};
    find_bounds(spot, whole, &bounds);
    double prior = (is_treacherous(spot, whole) ? PRIOR_TREACHEROUS : PRIOR_REGROUPED) * FEW_OPERANDS /
                   (double)MAX(bounds.ends.count, FEW_OPERANDS);
    for (size_t i = 0; i < bounds.starts.count && bounds.ends.count <= MOST_OPERANDS; i++) {
        for (size_t j = 0; j < bounds.ends.count; j++) {
            Span span = {bounds.starts.items[i], bounds.ends.items[j]};
            const Node *node = span.start < span.end ? node_at(whole, span) : NULL;
            if (!node || (node->span.start == span.start && node->span.end == span.end))
                continue;
            Str code = str_slice(spot->source->text, span.start, span.end);
            offer_text(spot, span, str_from(str_format(spot->arena, "(%.*s)", STR_ARGS(code))), prior,
                       "add parentheses");
        }
    }
}

/* A macro's text is put in as it is, so its body and each use of a parameter need their own parentheses. */
static void protect_macro(const Spot *spot) {
    const Node *body = node_child(node_first(spot->unit), ROLE_RIGHT);
    const Node *parameters = node_child(node_child(node_first(spot->unit), ROLE_LEFT), ROLE_ARGUMENTS);
    if (!body)
        return;
    Edits edits = {0};
    for (const Node *node = body; node < node_end(body); node++) {
        bool is_bare = node->parent->kind != NODE_GROUP && node->parent->kind != NODE_ARGUMENTS;
        if (is_variable(node) && is_bare && find_mention(parameters, node->text)) {
            Span span = {node->span.start - body->span.start, node->span.end - body->span.start};
            LIST_PUSH(spot->arena, &edits, (Edit){span, WRITE(spot, "($1)", term_atom(node->text)).text});
        }
    }
    Term whole = term_of(spot, body);
    whole.text = edits_apply(spot->arena, body->text, &edits);
    offer_text(spot, body->span, term_within(spot, whole, GRIP_ATOM), PRIOR_MACRO, "add parentheses to a macro");
}

void mutate_precedence(const Spot *spot) {
    if (spot->unit->kind == NODE_MACRO)
        protect_macro(spot);
    for (size_t i = 1; i < spot->nodes.count; i++) {
        const Node *node = spot->nodes.items[i];
        if (is_link(spot, node) && !is_link(spot, node->parent))
            regroup(spot, node);
        const Node *inner = node->kind == NODE_GROUP && is_link(spot, node->parent) ? node_first(node) : NULL;
        if (inner && is_link(spot, inner) && term_of(spot, inner).grip > grip_around(spot, node))
            offer_text(spot, node->span, inner->text, PRIOR_UNGROUPED, "drop parentheses");
    }
}
