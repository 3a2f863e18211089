#include "propose/templates/hazard.h"

static void add(const Site *site, Hazards *hazards, FormName safe, FormName unsafe, const Node *subject,
                const Node *detail, const char *what) {
    if (!subject || is_literal(subject) || !site_is_pure(site, subject) || (detail && !site_is_pure(site, detail)))
        return;
    Code first = code_of(site, without_parentheses(subject));
    Code second = detail ? code_of(site, detail) : (Code){0};
    Hazard hazard = {
        .safe = CODE(site, safe, first, second),
        .unsafe = CODE(site, unsafe, first, second),
        .safe_as_bool = CODE(site, safe == FORM_NOT_EMPTY ? FORM_HAS_ITEMS : safe, first, second),
        .subject = subject,
        .what = what,
    };
    LIST_PUSH(site->arena, hazards, hazard);
}

static void add_emptiness(const Site *site, Hazards *hazards, const Node *subject) {
    add(site, hazards, FORM_NOT_EMPTY, FORM_IS_EMPTY, subject, NULL, "an empty value");
}

Nodes hazard_null_operands(const Site *site) {
    Nodes operands = site_operands(site, site->focus);
    Nodes null = {0};
    Nodes unknown = {0};
    for (size_t i = 0; i < operands.count; i++) {
        const Node *operand = operands.items[i];
        const Value *value = site_value(site, operand);
        if (is_literal(operand))
            continue;
        if (value && value->kind == VALUE_NONE)
            LIST_PUSH(site->arena, &null, operand);
        else if (!value && site->fault.kind == FAULT_NULL)
            LIST_PUSH(site->arena, &unknown, operand);
    }
    return null.count ? null : unknown;
}

static void add_bounds(const Site *site, Hazards *hazards) {
    const Node *index = sole_index(site->focus);
    const Node *sequence = node_child(site->focus, ROLE_VALUE);
    if (!index)
        return;
    if (site->fault.kind == FAULT_MISSING_KEY)
        add(site, hazards, FORM_HAS_KEY, FORM_LACKS_KEY, sequence, index, "a missing key");
    else if (str_is(index->text, "0") || str_is(index->text, "-1"))
        add_emptiness(site, hazards, sequence);
    else if (!str_starts(index->text, "-"))
        add(site, hazards, FORM_HAS_INDEX, FORM_LACKS_INDEX, sequence, index, "an index past the end");
}

static void add_divisor(const Site *site, Hazards *hazards) {
    const Node *sign = node_child(site->focus, ROLE_OPERATOR);
    const Node *divisor = without_parentheses(node_child(site->focus, ROLE_RIGHT));
    if (!sign || !divisor || !(str_starts(sign->text, "/") || str_starts(sign->text, "%")))
        return;
    Nodes measured = site_operands(site, divisor);
    if (str_is(call_name(divisor), site->spelling->length_function) && measured.count == 1)
        add_emptiness(site, hazards, measured.items[0]);
    else
        add(site, hazards, FORM_NOT_ZERO, FORM_IS_ZERO, divisor, NULL, "a zero divisor");
}

/* A call that was given, or made on, something empty: `max(xs)`, `int(text)`, `stack.pop()`. */
static void add_empty_inputs(const Site *site, Hazards *hazards) {
    Nodes inputs = site_operands(site, site->focus);
    const Node *receiver = node_child(node_child(site->focus, ROLE_CALLEE), ROLE_VALUE);
    if (receiver)
        LIST_PUSH(site->arena, &inputs, receiver);
    for (size_t i = 0; i < inputs.count; i++) {
        const Value *value = site_value(site, inputs.items[i]);
        if (value && value->length == 0)
            add_emptiness(site, hazards, inputs.items[i]);
        else if (value && value->falsy && (value->kind == VALUE_INT || value->kind == VALUE_FLOAT))
            add(site, hazards, FORM_NOT_ZERO, FORM_IS_ZERO, inputs.items[i], NULL, "a zero");
    }
}

Hazards hazards_at(const Site *site) {
    Hazards hazards = {0};
    FaultKind fault = site->fault.kind;
    const Node *focus = site->focus;
    if (fault == FAULT_UNKNOWN_NAME || fault == FAULT_MISSING_ARGUMENT || fault == FAULT_UNKNOWN_KEYWORD)
        return hazards;
    Nodes null = hazard_null_operands(site);
    for (size_t i = 0; i < null.count; i++)
        add(site, &hazards, FORM_NOT_NULL, FORM_IS_NULL, null.items[i], NULL, "a missing value");
    if (fault == FAULT_MISSING_KEY || fault == FAULT_BAD_INDEX)
        add_bounds(site, &hazards);
    if (fault == FAULT_ZERO_DIVISOR)
        add_divisor(site, &hazards);
    if (fault == FAULT_NO_MEMBER && focus->kind == NODE_MEMBER)
        add(site, &hazards, FORM_HAS_MEMBER, FORM_LACKS_MEMBER, node_child(focus, ROLE_VALUE),
            node_child(focus, ROLE_NAME), "a missing attribute");
    if (fault != FAULT_NULL && focus->kind == NODE_CALL)
        add_empty_inputs(site, &hazards);
    return hazards;
}

bool hazard_reaches(const Site *site, const Node *region) {
    for (const Node *node = site->focus; node != region && node->parent; node = node->parent) {
        NodeKind above = node->parent->kind;
        bool first_clause = node->kind == NODE_EACH && node == node_next(node_first(node->parent));
        bool rebinds = above == NODE_LAMBDA || (above == NODE_COMPREHENSION && !first_clause);
        bool behind_test = (above == NODE_LOGICAL && node->role == ROLE_RIGHT) ||
                           (above == NODE_CHOICE && node->role != ROLE_CONDITION) || node->role == ROLE_ALTERNATIVE;
        if (rebinds || behind_test)
            return false;
    }
    return true;
}
