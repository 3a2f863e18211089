/* A term too many or too few in a calculation, and parentheses in the wrong place. */
#include "propose/clauses/families.h"
#include "propose/clauses/patterns.h"

static const double PRIOR_OF_DROPPING = 0.02;
static const double PRIOR_OF_DROPPING_ONE = 0.05;
static const double PRIOR_OF_REGROUPING = 0.06;
static const double WITHIN_A_SUM = 0.6;
static const double ON_A_CONSTANT = 0.1;

static void keep_one_operand(const ClauseSite *site, const Node *term) {
    Nodes operands = term_arguments(site->arena, term);
    for (size_t i = 0; i < operands.count && operands.count <= 2; i++) {
        const Node *kept = operands.items[i];
        bool drops_one = operands.count == 2 && str_is(operands.items[1 - i]->text, "1");
        const Node *place = grip_of(site->idioms, kept) == GRIP_ATOM ? with_parentheses(term) : term;
        Str text = text_within(site->arena, kept->text, grip_of(site->idioms, kept), grip_at(site->idioms, place));
        propose_text(site, place, text, drops_one ? PRIOR_OF_DROPPING_ONE : PRIOR_OF_DROPPING,
                     "drop part of a calculation");
    }
}

/* `a + b * c` as `(a + b) * c`, and `a - b + c` as `a - (b + c)`. */
static void regroup(const ClauseSite *site, const Node *term) {
    const Node *left = node_first(term);
    const Node *right = last_child(term);
    Span spans[] = {{0}, {0}};
    if (right->kind == NODE_BINARY)
        spans[0] = (Span){left->span.start, node_first(right)->span.end};
    if (left->kind == NODE_BINARY)
        spans[1] = (Span){last_child(left)->span.start, right->span.end};
    for (const Span *span = spans; span < spans + COUNT(spans); span++)
        if (span->end)
            propose_pair(site, (Edit){{span->start, span->start}, str_from("(")},
                         (Edit){{span->end, span->end}, str_from(")")}, PRIOR_OF_REGROUPING, "add parentheses");
}

void change_arithmetic(const ClauseSite *site) {
    for (size_t i = 0; i < site->nodes.count; i++) {
        const Node *node = site->nodes.items[i];
        if (!is_evaluated(site->idioms, node))
            continue;
        if (node->kind == NODE_GROUP) {
            propose_text(site, node, node_first(node)->text, PRIOR_OF_REGROUPING / 2, "drop parentheses");
            continue;
        }
        double share = is_goal(node->parent) ? 1 : WITHIN_A_SUM;
        patterns_rewrite(site, site->idioms->clauses->sum_rewrites, node,
                         share * (node->kind == NODE_NUMBER ? ON_A_CONSTANT : 1));
        keep_one_operand(site, node);
        if (node->kind == NODE_BINARY)
            regroup(site, node);
    }
}
