#include "propose/crashes/stand_in.h"

#include <strings.h>

static const double FIT_ALREADY_USED = 0.9; /* the code has this value for a like case */
static const double FIT_EXPECTED = 0.9;     /* the code goes on to test for it */
static const double FIT_BY_USE = 0.8;       /* it is the neutral value for what is done with it */
static const double FIT_BY_KIND = 0.6;      /* it is the empty value of the kind that was due */
static const double FIT_NULL = 0.6;
static const double FIT_GUESS = 0.15;

void stand_ins_add(const Site *site, StandIns *stand_ins, Code code, double fit) {
    for (size_t i = 0; i < stand_ins->count; i++) {
        StandIn *known = &stand_ins->items[i];
        if (str_equal(known->code.text, code.text)) {
            known->fit = fit > known->fit ? fit : known->fit;
            return;
        }
    }
    if (code.text.len)
        LIST_PUSH(site->arena, stand_ins, (StandIn){code, fit});
}

bool stand_in_is_null(const Site *site, const StandIn *stand_in) {
    return str_is(stand_in->code.text, site->spelling->empty[VALUE_NONE]);
}

static ValueKind kind_of_other_side(const Site *site, const Node *node) {
    Nodes operands = site_operands(site, node->parent);
    for (size_t i = 0; i < operands.count; i++) {
        ValueKind kind = operands.items[i] == node ? VALUE_OBJECT : site_kind(site, operands.items[i]);
        if (kind != VALUE_OBJECT && kind != VALUE_NONE)
            return kind == VALUE_FLOAT ? VALUE_INT : kind;
    }
    return VALUE_OBJECT;
}

static ValueKind kind_in_arithmetic(const Site *site, const Node *node) {
    const Node *sign = node_child(node->parent, ROLE_OPERATOR);
    ValueKind kind = sign && str_starts(sign->text, "+") ? kind_of_other_side(site, node) : VALUE_OBJECT;
    return kind == VALUE_OBJECT ? VALUE_INT : kind;
}

static ValueKind kind_in_comparison(const Site *site, const Node *node) {
    const Node *sign = node_child(node->parent, ROLE_OPERATOR);
    if (!sign)
        return VALUE_OBJECT;
    if (str_ends(sign->text, "in"))
        return node == node_first(node->parent) ? VALUE_NONE : VALUE_LIST;
    bool orders = str_starts(sign->text, "<") || str_starts(sign->text, ">");
    return orders ? kind_of_other_side(site, node) : VALUE_NONE;
}

static ValueKind kind_with_member(const Site *site, const Node *member) {
    const Node *name = node_child(member, ROLE_NAME);
    ValueKind kind = name ? spelling_kind(site->spelling->readers, name->text) : VALUE_OBJECT;
    return kind == VALUE_OBJECT && name ? spelling_kind(site->spelling->mutators, name->text) : kind;
}

static ValueKind kind_as_argument(const Site *site, const Node *argument) {
    Str callee = call_name(argument->parent->parent);
    if (str_is(callee, site->spelling->type_test))
        return VALUE_NONE;
    return spelling_kind(site->spelling->consumers, callee);
}

ValueKind stand_in_kind(const Site *site, const Node *node) {
    node = with_parentheses(node);
    const Node *parent = node->parent;
    if (!parent)
        return VALUE_OBJECT;
    if (is_tested(node))
        return VALUE_NONE;
    switch (parent->kind) {
    case NODE_BINARY:
    case NODE_UPDATE:
    case NODE_UNARY:
        return kind_in_arithmetic(site, node);
    case NODE_COMPARE:
        return kind_in_comparison(site, node);
    case NODE_MEMBER:
        return kind_with_member(site, parent);
    case NODE_INDEX:
        return node->role == ROLE_VALUE && sole_index(parent) ? VALUE_DICT : VALUE_OBJECT;
    case NODE_EACH:
        return VALUE_LIST;
    case NODE_SPREAD:
        return str_starts(parent->text, "**") ? VALUE_DICT : VALUE_LIST;
    case NODE_ARGUMENTS:
        return kind_as_argument(site, node);
    default:
        return VALUE_OBJECT;
    }
}

const Node *stand_in_next_use(const Site *site, const Node *after, Str text) {
    const Node *scope = site->function ? site->function : site->root;
    for (const Node *use = node_end(after); use < node_end(scope); use++)
        if (use->role != ROLE_NAME && use->kind != NODE_STATEMENT && str_equal(use->text, text))
            return use;
    return NULL;
}

/* The first later use of the variable that `node` is assigned to, or NULL. */
static const Node *later_use(const Site *site, const Node *node) {
    const Node *assignment = with_parentheses(node)->parent;
    const Node *target = node_is(assignment, NODE_ASSIGN) ? node_child(assignment, ROLE_LEFT) : NULL;
    return target && target->kind == NODE_NAME ? stand_in_next_use(site, assignment, target->text) : NULL;
}

ValueKind stand_in_named_kind(const Site *site, const Node *name) {
    for (int kind = 0; name && kind < VALUE_KIND_COUNT; kind++) {
        const char *type = site->spelling->types[kind];
        if (type && strcasecmp(str_copy(site->arena, name->text).data, type) == 0)
            return (ValueKind)kind;
    }
    return VALUE_OBJECT;
}

ValueKind stand_in_declared_kind(const Site *site, const Node *function) {
    return stand_in_named_kind(site, node_find(node_child(function, ROLE_TYPE), NODE_NAME));
}

/* The constants that the function returns elsewhere, or assigns to the same target. Several say less of any one. */
static void add_like_cases(const Site *site, StandIns *stand_ins, const Node *owner) {
    StandIns constants = {0};
    const Node *target = node_child(owner, ROLE_LEFT);
    Nodes others = site_own_nodes(site, owner->kind);
    for (size_t i = 0; i < others.count; i++) {
        const Node *other_target = node_child(others.items[i], ROLE_LEFT);
        const Node *value = target ? node_child(others.items[i], ROLE_RIGHT) : node_first(others.items[i]);
        if (is_literal(value) && (!target || (other_target && str_equal(other_target->text, target->text))))
            stand_ins_add(site, &constants, code_of(site, value), 1);
    }
    for (size_t i = 0; i < constants.count; i++)
        stand_ins_add(site, stand_ins, constants.items[i].code, constants.count == 1 ? FIT_ALREADY_USED : FIT_BY_KIND);
}

/* Zero is neutral in a sum, but wipes out a product. */
static void add_for_use(const Site *site, StandIns *stand_ins, const Node *use) {
    ValueKind kind = stand_in_kind(site, use);
    const Node *sign = node_child(with_parentheses(use)->parent, ROLE_OPERATOR);
    bool scales = kind == VALUE_INT && sign && (str_starts(sign->text, "*") || str_starts(sign->text, "/"));
    if (scales)
        stand_ins_add(site, stand_ins, code_atom(str_from("1")), FIT_BY_KIND);
    double fit = kind == VALUE_NONE ? FIT_EXPECTED : FIT_BY_USE;
    stand_ins_add(site, stand_ins, code_empty(site, kind), scales ? FIT_BY_KIND : fit);
}

/* For a field or a variable that was never set: the empty value that it is given elsewhere. A flag starts lowered. */
static void add_first_values(const Site *site, StandIns *stand_ins, const Node *place) {
    bool is_field = place->kind == NODE_MEMBER;
    const Node *scope = is_field || !site->function ? site->root : site->function;
    for (const Node *node = scope; node < node_end(scope); node++) {
        const Node *target = node->kind == NODE_ASSIGN ? node_child(node, ROLE_LEFT) : NULL;
        const Node *value = node_child(target ? node : NULL, ROLE_RIGHT);
        if (!target || !value || target->kind != place->kind)
            continue;
        if (!str_equal(is_field ? last_child(target)->text : target->text, site->fault.subject))
            continue;
        ValueKind kind = site_kind(site, value);
        Code empty = code_empty(site, kind);
        if (kind == VALUE_BOOL || str_equal(value->text, empty.text))
            stand_ins_add(site, stand_ins, empty, FIT_ALREADY_USED);
    }
}

/* A value that is only put in a record or handed over by name can be null there. */
static bool is_stored(const Node *node) {
    const Node *parent = with_parentheses(node)->parent;
    bool sets_field = node_is(parent, NODE_ASSIGN) && node_is(node_child(parent, ROLE_LEFT), NODE_MEMBER);
    bool is_entry = node_is(parent, NODE_PAIR) || node_is(parent, NODE_KEYWORD);
    return sets_field || (is_entry && with_parentheses(node)->role == ROLE_VALUE);
}

StandIns stand_ins_for(const Site *site, const Node *node) {
    StandIns stand_ins = {0};
    const Node *parent = with_parentheses(node)->parent;
    const Node *use = later_use(site, node);
    bool was_never_set = site->fault.kind == FAULT_UNSET_NAME || site->fault.kind == FAULT_NO_MEMBER;
    if (was_never_set && node == site->focus && (node->kind == NODE_NAME || node->kind == NODE_MEMBER))
        add_first_values(site, &stand_ins, node);
    /* What it is given elsewhere says more than a test of its truth. */
    if (stand_ins.count == 0 || !is_tested(use ? use : node))
        add_for_use(site, &stand_ins, use ? use : node);
    if (is_stored(use ? use : node))
        stand_ins_add(site, &stand_ins, code_empty(site, VALUE_NONE), FIT_BY_USE);
    if (node_is(parent, NODE_RETURN) || node_is(parent, NODE_ASSIGN))
        add_like_cases(site, &stand_ins, parent);

    bool informed = stand_ins.count > 0;
    ValueKind due = site_kind(site, node);
    if (due == VALUE_OBJECT && node_is(parent, NODE_RETURN))
        due = stand_in_declared_kind(site, site->function);
    if (!informed && due != VALUE_OBJECT && due != VALUE_NONE) {
        stand_ins_add(site, &stand_ins, code_empty(site, due), FIT_BY_KIND);
    } else if (!informed) {
        stand_ins_add(site, &stand_ins, code_empty(site, VALUE_INT), FIT_GUESS);
        stand_ins_add(site, &stand_ins, code_empty(site, VALUE_STR), FIT_GUESS);
    }
    stand_ins_add(site, &stand_ins, code_empty(site, VALUE_NONE), informed ? FIT_GUESS : FIT_NULL);
    return stand_ins;
}
