/* The wrong operator, operands the wrong way round, and one operand too many or too few. */
#include "propose/mutations/families.h"

/* Of an operator's nearest kin; each later one has a third of that before it. */
static const double prior_by_class[] = {
    [SIGN_ARITHMETIC] = 0.1, [SIGN_BITS] = 0.12, [SIGN_ORDER] = 0.25, [SIGN_RELATION] = 0.08, [SIGN_LOGIC] = 0.25};
static const double PRIOR_SAME_CLASS = 0.02;
static const double PRIOR_UPDATE = 0.12;
static const double PRIOR_SWAPPED = 0.05;
static const double PRIOR_DROPPED = 0.025;
static const double PRIOR_DROPPED_PREFIX = 0.08;
static const double PRIOR_MINUS = 0.008;
static const double PRIOR_FURTHER_OPERAND = 0.012;
static const double PRIOR_ASSIGNMENT_AS_TEST = 0.5;

/* Where a compiler has told the types, most signs are only for numbers. */
static bool suits(const Spot *spot, const Node *token, Str sign) {
    Type type = type_of(spot, previous_sibling(token));
    Type other = type_of(spot, node_next(token));
    const Sign *named = idioms_sign(spot->idioms, sign);
    if (!spot->facts || !named)
        return true;
    if (named->class == SIGN_LOGIC)
        return type.kind == VALUE_BOOL;
    if (named->class == SIGN_BITS && type.kind == VALUE_BOOL)
        return sign.len == 1;
    return (type_is_number(type) && type_is_number(other)) || (named->class == SIGN_ORDER && named->commutes);
}

/* `suffix` makes an assignment of it. */
static void replace_sign(const Spot *spot, const Node *token, const Sign *sign, const char *suffix) {
    double prior = prior_by_class[sign->class] * (sign->class == SIGN_ORDER && sign->commutes ? 0.4 : 1);
    for (Str rest = str_from(sign->kin); rest.len; prior /= 3) {
        Str kin = str_cut(&rest, ',');
        if (suits(spot, token, kin))
            offer_everywhere(spot, token, str_from(str_format(spot->arena, "%.*s%s", STR_ARGS(kin), suffix)), prior,
                             "change an operator");
    }
    for (const Sign *other = spot->idioms->signs; other->text; other++)
        if (other->class == sign->class && sign->class != SIGN_RELATION && suits(spot, token, str_from(other->text)))
            offer_everywhere(spot, token, str_from(str_format(spot->arena, "%s%s", other->text, suffix)),
                             PRIOR_SAME_CLASS, "change an operator");
}

static void change_binary(const Spot *spot, const Node *token) {
    const Node *left = previous_sibling(token);
    const Node *right = node_next(token);
    const Sign *sign = idioms_sign(spot->idioms, token->text);
    if (!left || !right || !sign)
        return;
    replace_sign(spot, token, sign, "");
    bool adds_numbers = str_is(token->text, "+") && type_is_number(type_of(spot, token->parent));
    bool joins_texts = str_is(token->text, "+") && spot->facts && type_of(spot, token->parent).kind == VALUE_STR;
    if ((!sign->commutes || joins_texts) && !adds_numbers && sign->class != SIGN_ORDER) {
        const Edit edits[] = {{left->span, term_within(spot, term_of(spot, right), grip_around(spot, left))},
                              {right->span, term_within(spot, term_of(spot, left), grip_around(spot, right))}};
        offer_edits(spot, edits, COUNT(edits), PRIOR_SWAPPED, "swap the operands");
    }
    if (token->parent->kind == NODE_BINARY) {
        offer_term(spot, token->parent, term_of(spot, left), PRIOR_DROPPED, "drop an operand");
        offer_term(spot, token->parent, term_of(spot, right), PRIOR_DROPPED, "drop an operand");
    }
}

static void accumulate(const Spot *spot, const Node *target, Span sign) {
    Type type = type_of(spot, target);
    bool is_number = !spot->facts || type_is_number(type);
    double prior = loop_around(target) || target->kind != NODE_NAME ? PRIOR_UPDATE : PRIOR_UPDATE / 4;
    if (type.kind == VALUE_STR && !loop_around(target))
        prior = PRIOR_UPDATE / 4;
    if (is_number || type.kind == VALUE_STR)
        offer_text(spot, sign, str_from("+="), prior, "add to the value, and not replace it");
    if (is_number) {
        offer_text(spot, sign, str_from("-="), prior / 6, "take from the value, and not replace it");
        offer_text(spot, sign, str_from("*="), prior / 6, "multiply the value, and not replace it");
    }
    if (!spot->facts || type.kind == VALUE_INT || type.kind == VALUE_BOOL)
        offer_text(spot, sign, str_from("|="), prior / 6, "add to the value, and not replace it");
    if (spot->facts && type.kind == VALUE_BOOL)
        offer_text(spot, sign, str_from("&="), prior / 6, "narrow the value, and not replace it");
}

static void change_assignment(const Spot *spot, const Node *node) {
    const Node *left = node_child(node, ROLE_LEFT);
    const Node *right = node_child(node, ROLE_RIGHT);
    if (!left || !right || node_child(node, ROLE_TYPE) || spot->unit->kind == NODE_MACRO || left->kind == NODE_TUPLE)
        return;
    Span between = span_trimmed(spot->source->text, (Span){left->span.end, right->span.start});
    if (node->kind == NODE_UPDATE) {
        const Node *token = node_child(node, ROLE_OPERATOR);
        const Sign *sign = idioms_sign(spot->idioms, str_slice(token->text, 0, token->text.len - 1));
        offer_text(spot, token->span, str_from("="), PRIOR_UPDATE / 2, "replace the value, and not add to it");
        if (sign)
            replace_sign(spot, token, sign, "=");
    } else if (is_tested(node)) {
        offer_text(spot, between, str_from("=="), PRIOR_ASSIGNMENT_AS_TEST, "compare, and not assign");
    } else {
        accumulate(spot, left, between);
    }
    if (node->kind == NODE_ASSIGN && term_of(spot, right).is_assignable &&
        !type_is_refused(spot, right, type_of(spot, left))) {
        const Edit edits[] = {{left->span, right->text}, {right->span, left->text}};
        offer_edits(spot, edits, COUNT(edits), PRIOR_SWAPPED / 2, "assign the other way");
    }
}

static void change_node(const Spot *spot, const Node *node) {
    const Node *parent = node->parent;
    if (node->role == ROLE_OPERATOR && parent->kind == NODE_STEP)
        offer_everywhere(spot, node, str_from(str_is(node->text, "++") ? "--" : "++"), PRIOR_UPDATE,
                         "count the other way");
    else if (node->role == ROLE_OPERATOR && parent->kind >= NODE_BINARY)
        change_binary(spot, node);
    else if (node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE)
        change_assignment(spot, node);
    else if ((node->kind == NODE_UNARY || node->kind == NODE_POINTER || node->kind == NODE_CAST) && last_child(node))
        offer_term(spot, node, term_of(spot, last_child(node)), PRIOR_DROPPED_PREFIX, "drop an operator");
    if (node->kind == NODE_COMPARE && parent->kind == NODE_STATEMENT && has_operator(node, "=="))
        offer_text(spot, node_child(node, ROLE_OPERATOR)->span, str_from("="), PRIOR_ASSIGNMENT_AS_TEST,
                   "assign, and not compare");
}

static void add_operand(const Spot *spot, const Node *value) {
    static const struct {
        const char *pattern;
        double share;
        bool needs_numbers;
    } ways[] = {{"$1 + $2", 1, false},  {"$2 + $1", 0.3, false}, {"$1 - $2", 0.7, true},
                {"$1 * $2", 0.5, true}, {"$1 / $2", 0.3, true},  {"$1 % $2", 0.3, true}};
    Term term = term_of(spot, value);
    bool is_number = type_is_number(term.type);
    bool is_joinable = term.type.kind == VALUE_STR ? spot->facts || !spot->idioms->type_words
                                                   : term.type.kind == VALUE_LIST && !spot->idioms->type_words;
    double base = PRIOR_FURTHER_OPERAND * (type_is_known(term.type) ? 1 : 0.3) * (value->role == ROLE_RIGHT ? 1 : 0.6);
    if (is_literal(value) || !(is_number || is_joinable || !type_is_known(term.type)))
        return;
    if (!is_joinable)
        offer_term(spot, value, WRITE(spot, "-$1", term), PRIOR_MINUS, "change the sign");
    Terms others = terms_like(spot, term.type, spot->least / base);
    for (size_t i = 0; i < COUNT(ways); i++) {
        bool repeats_first = is_number && i == 1;
        for (size_t j = 0; j < others.count && !repeats_first && !(is_joinable && ways[i].needs_numbers); j++) {
            double prior = base * ways[i].share * others.items[j].weight;
            if (spot_wants(spot, prior) && !str_is(others.items[j].text, "0"))
                offer_term(spot, value, WRITE(spot, ways[i].pattern, term, others.items[j]), prior, "add an operand");
        }
    }
}

void mutate_operators(const Spot *spot) {
    for (size_t i = 1; i < spot->nodes.count; i++)
        change_node(spot, spot->nodes.items[i]);
    for (size_t i = 0; i < spot->values.count; i++)
        add_operand(spot, spot->values.items[i]);
}
