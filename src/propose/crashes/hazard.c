#include "propose/crashes/hazard.h"

#include <ctype.h>
#include <string.h>

static const double WEIGHT_OF_OPTION = 0.6;

static const struct {
    FormName safe, unsafe;
    const char *what;
    double weight;
} kinds[HAZARD_KIND_COUNT] = {
    [HAZARD_NULL] = {FORM_NOT_NULL, FORM_IS_NULL, "a missing value", 1},
    [HAZARD_EMPTY] = {FORM_NOT_EMPTY, FORM_IS_EMPTY, "an empty value", 1},
    [HAZARD_ZERO] = {FORM_NOT_ZERO, FORM_IS_ZERO, "a zero", 1},
    [HAZARD_INDEX] = {FORM_HAS_INDEX, FORM_LACKS_INDEX, "an index past the end", 1},
    [HAZARD_KEY] = {FORM_HAS_KEY, FORM_LACKS_KEY, "a missing key", 1},
    [HAZARD_ITEM] = {FORM_HAS_KEY, FORM_LACKS_KEY, "a missing item", 1},
    [HAZARD_MEMBER] = {FORM_HAS_MEMBER, FORM_LACKS_MEMBER, "a missing attribute", 0.85},
    /* A value of another type more often needs converting than leaving out. */
    [HAZARD_TYPE] = {FORM_NOT_TYPE, FORM_IS_TYPE, "a value of another type", 0.5},
};

static Hazard *add(const Site *site, Hazards *hazards, HazardKind kind, const Node *subject, Code detail) {
    if (!subject || is_literal(subject) || !site_is_pure(site, subject))
        return NULL;
    Code first = code_of(site, without_parentheses(subject));
    Hazard hazard = {
        .kind = kind,
        .safe = CODE(site, kinds[kind].safe, first, detail),
        .unsafe = CODE(site, kinds[kind].unsafe, first, detail),
        .safe_as_bool = CODE(site, kind == HAZARD_EMPTY ? FORM_HAS_ITEMS : kinds[kind].safe, first, detail),
        .subject = subject,
        .what = kinds[kind].what,
        .weight = kinds[kind].weight,
    };
    LIST_PUSH(site->arena, hazards, hazard);
    return &hazards->items[hazards->count - 1];
}

static void add_plain(const Site *site, Hazards *hazards, HazardKind kind, const Node *subject) {
    add(site, hazards, kind, subject, (Code){0});
}

static void add_about(const Site *site, Hazards *hazards, HazardKind kind, const Node *subject, const Node *detail) {
    if (detail && site_is_pure(site, detail))
        add(site, hazards, kind, subject, code_of(site, detail));
}

/* A caller's argument is suspect only if it looks like the value that was at fault further in. */
static bool may_be_culprit(const Site *site, const Value *value) {
    for (size_t i = 0; i < site->culprits.count; i++)
        if (strcmp(site->culprits.items[i]->repr, value->repr) == 0)
            return true;
    return !site->is_caller;
}

static bool null_may_matter(const Site *site, const Node *operand) {
    FaultKind fault = site->fault.kind;
    if (fault == FAULT_NULL || fault == FAULT_REFUSED || site->is_caller)
        return true;
    return (fault == FAULT_BAD_TYPE || fault == FAULT_MISSING_KEY) && !node_is(operand->parent, NODE_KEYWORD);
}

Nodes hazard_null_operands(const Site *site) {
    Nodes operands = site_operands(site, site->focus);
    const Node *callee = node_child(site->focus, ROLE_CALLEE);
    if (site_value(site, callee))
        LIST_PUSH(site->arena, &operands, callee);
    Nodes null = {0};
    Nodes unknown = {0};
    for (size_t i = 0; i < operands.count; i++) {
        const Node *operand = operands.items[i];
        const Value *value = site_value(site, operand);
        if (is_literal(operand))
            continue;
        if (value && value->kind == VALUE_NONE && null_may_matter(site, operand) && may_be_culprit(site, value))
            LIST_PUSH(site->arena, &null, operand);
        else if (!value && site->fault.kind == FAULT_NULL && !site->is_caller)
            LIST_PUSH(site->arena, &unknown, operand);
    }
    /* A null callee raises before any argument matters. */
    if (null.count && null.items[null.count - 1] == callee)
        return (Nodes){null.items + null.count - 1, 1, 1};
    return null.count ? null : unknown;
}

static bool has_word(const char *text, const char *word) {
    size_t length = strlen(word);
    for (const char *at = strstr(text, word); length && at; at = strstr(at + 1, word))
        if ((at == text || !isalnum((unsigned char)at[-1])) && !isalnum((unsigned char)at[length]))
            return true;
    return false;
}

Nodes hazard_mistyped_operands(const Site *site) {
    Nodes operands = site_operands(site, site->focus);
    const Node *receiver = call_receiver(site->focus);
    if (site_kind(site, receiver) == VALUE_BYTES) /* its methods refuse text */
        LIST_PUSH(site->arena, &operands, receiver);
    Nodes named = {0};
    Nodes all = {0};
    for (size_t i = 0; i < operands.count; i++) {
        const Node *operand = operands.items[i];
        const Value *value = site_value(site, operand);
        if (!value || value->kind == VALUE_NONE || value->kind == VALUE_CALLABLE || is_literal(operand) ||
            !may_be_culprit(site, value))
            continue;
        LIST_PUSH(site->arena, &all, operand);
        if (has_word(site->evidence->exception->message, value->type))
            LIST_PUSH(site->arena, &named, operand);
    }
    return named.count ? named : all;
}

/* An option that is missing more often wants a default than the call left out. */
static void add_null(const Site *site, Hazards *hazards, const Node *operand) {
    Hazard *hazard = add(site, hazards, HAZARD_NULL, operand, (Code){0});
    bool is_option = operand->parent->kind == NODE_KEYWORD || site_parameter(site, call_receiver(site->focus));
    if (hazard && is_option && operand->role != ROLE_CALLEE)
        hazard->weight *= WEIGHT_OF_OPTION;
}

/* A method that is missing shows a value of the wrong type, more often than an optional part. */
static void add_member(const Site *site, Hazards *hazards) {
    const Node *member = site->focus;
    size_t known = hazards->count;
    add_about(site, hazards, HAZARD_MEMBER, node_child(member, ROLE_VALUE), node_child(member, ROLE_NAME));
    if (hazards->count > known && member->role == ROLE_CALLEE)
        hazards->items[known].weight = kinds[HAZARD_TYPE].weight;
}

/* xs[-2] needs two items. */
static void add_count(const Site *site, Hazards *hazards, const Node *sequence, const Node *index) {
    const Node *count = node_child(index, ROLE_VALUE);
    Hazard *hazard =
        count && site_is_pure(site, count) ? add(site, hazards, HAZARD_INDEX, sequence, code_of(site, count)) : NULL;
    if (!hazard)
        return;
    hazard->safe = hazard->safe_as_bool = CODE(site, FORM_HAS_COUNT, code_of(site, sequence), code_of(site, count));
    hazard->unsafe = CODE(site, FORM_LACKS_COUNT, code_of(site, sequence), code_of(site, count));
}

static void add_bounds(const Site *site, Hazards *hazards) {
    const Node *index = sole_index(site->focus);
    const Node *sequence = node_child(site->focus, ROLE_VALUE);
    if (!index)
        return;
    const Value *position = site_value(site, index);
    if (site->fault.kind == FAULT_MISSING_KEY)
        add_about(site, hazards, HAZARD_KEY, sequence, index);
    else if (str_is(index->text, "0") || str_is(index->text, "-1") || (position && strcmp(position->repr, "-1") == 0))
        add_plain(site, hazards, HAZARD_EMPTY, sequence);
    else if (index->kind == NODE_UNARY)
        add_count(site, hazards, sequence, index);
    else
        add_about(site, hazards, HAZARD_INDEX, sequence, index);
}

static void add_divisor(const Site *site, Hazards *hazards) {
    const Node *sign = node_child(site->focus, ROLE_OPERATOR);
    const Node *divisor = without_parentheses(node_child(site->focus, ROLE_RIGHT));
    if (!sign || !divisor || !(str_starts(sign->text, "/") || str_starts(sign->text, "%")))
        return;
    Nodes measured = site_operands(site, divisor);
    if (str_is(call_name(divisor), site->spelling->length_function) && measured.count == 1)
        add_plain(site, hazards, HAZARD_EMPTY, measured.items[0]);
    else
        add_plain(site, hazards, HAZARD_ZERO, divisor);
}

/* Something empty that was given, unpacked, or had a method called: `max(xs)`, `int(text)`, `stack.pop()`. */
static void add_empty_inputs(const Site *site, Hazards *hazards) {
    Nodes inputs = site_operands(site, site->focus);
    const Node *receiver = call_receiver(site->focus);
    if (receiver)
        LIST_PUSH(site->arena, &inputs, receiver);
    for (size_t i = 0; i < inputs.count; i++) {
        const Node *input = inputs.items[i];
        const Value *value = site_value(site, input);
        bool is_option = node_is(input->parent, NODE_KEYWORD) || node_is(input->parent, NODE_SPREAD);
        if (!value || is_option || (input != receiver && !may_be_culprit(site, value)))
            continue;
        if (value->length == 0)
            add_plain(site, hazards, HAZARD_EMPTY, input);
        else if (value->falsy && (value->kind == VALUE_INT || value->kind == VALUE_FLOAT))
            add_plain(site, hazards, HAZARD_ZERO, input);
    }
}

/* Where the message says what was wanted, one test covers every other type. */
static void add_not_text(const Site *site, Hazards *hazards, const Node *operand) {
    Hazard *hazard = add(site, hazards, HAZARD_TYPE, operand, code_atom(str_from(site->spelling->types[VALUE_STR])));
    if (!hazard)
        return;
    Code is_text = hazard->unsafe;
    hazard->unsafe = hazard->safe;
    hazard->safe = hazard->safe_as_bool = is_text;
}

static void add_other_types(const Site *site, Hazards *hazards) {
    Nodes operands = hazard_mistyped_operands(site);
    for (size_t i = 0; i < operands.count; i++) {
        const Value *value = site_value(site, operands.items[i]);
        Str type = site_type_name(site, value->type);
        /* Otherwise the fault may lie inside a value of the usual type, and a guard would shut out working ones. */
        bool is_blamed = has_word(site->evidence->exception->message, value->type);
        if (site->fault.wanted == VALUE_STR && site_kind(site, operands.items[i]) != VALUE_STR)
            add_not_text(site, hazards, operands.items[i]);
        else if (type.len && is_blamed)
            add(site, hazards, HAZARD_TYPE, operands.items[i], code_atom(type));
    }
}

static void add_for_call(const Site *site, Hazards *hazards) {
    Nodes arguments = site_operands(site, site->focus);
    if (arguments.count == 1 && spelling_lists(site->spelling->searches, call_name(site->focus)))
        add_about(site, hazards, HAZARD_ITEM, call_receiver(site->focus), arguments.items[0]);
    else if (site->fault.kind != FAULT_NULL && site->fault.kind != FAULT_BAD_TYPE)
        add_empty_inputs(site, hazards);
}

Hazards hazards_at(const Site *site) {
    Hazards hazards = {0};
    FaultKind fault = site->fault.kind;
    const Node *focus = site->focus;
    if (fault == FAULT_UNKNOWN_NAME || fault == FAULT_MISSING_ARGUMENT || fault == FAULT_UNKNOWN_KEYWORD)
        return hazards;
    Nodes null = hazard_null_operands(site);
    for (size_t i = 0; i < null.count; i++)
        add_null(site, &hazards, null.items[i]);
    if (fault == FAULT_MISSING_KEY || fault == FAULT_BAD_INDEX)
        add_bounds(site, &hazards);
    if (fault == FAULT_ZERO_DIVISOR)
        add_divisor(site, &hazards);
    if (fault == FAULT_NO_MEMBER && focus->kind == NODE_MEMBER)
        add_member(site, &hazards);
    if (focus->kind == NODE_CALL)
        add_for_call(site, &hazards);
    if (fault == FAULT_TOO_FEW_PARTS && focus->kind == NODE_ASSIGN)
        add_empty_inputs(site, &hazards);
    if (fault == FAULT_REFUSED && hazards.count == 0)
        add_empty_inputs(site, &hazards);
    if ((fault == FAULT_BAD_TYPE || fault == FAULT_UNHASHABLE) && hazards.count == 0)
        add_other_types(site, &hazards);
    return hazards;
}

bool hazard_is_exact(const Site *site) {
    NodeKind operation = site->focus->kind;
    switch (site->fault.kind) {
    case FAULT_NULL:
        return operation == NODE_MEMBER || operation == NODE_EACH;
    case FAULT_NO_MEMBER:
        return operation == NODE_MEMBER;
    case FAULT_BAD_INDEX:
        return operation == NODE_INDEX;
    case FAULT_UNKNOWN_NAME:
        return operation == NODE_NAME;
    default:
        return false;
    }
}

bool hazard_reaches(const Site *site, const Node *region) {
    if (site->focus->kind == NODE_THROW)
        return true; /* its hazards come from the tests before it */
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
