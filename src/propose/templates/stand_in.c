#include "propose/templates/stand_in.h"

#include "propose/templates/focus.h"

static const double FIT_ALREADY_USED = 1.0; /* the code has this value for a like case */
static const double FIT_BY_USE = 0.8;       /* it is the neutral value for what is done with it */
static const double FIT_BY_KIND = 0.6;      /* it is the empty value of the kind that was due */
static const double FIT_NULL = 0.5;
static const double FIT_GUESS = 0.2;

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

ValueKind stand_in_kind(const Site *site, const Node *node) {
    node = with_parentheses(node);
    const Node *parent = node->parent;
    if (site_is_tested(node))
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
        return spelling_kind(site->spelling->consumers, call_name(parent->parent));
    default:
        return VALUE_OBJECT;
    }
}

/* The first later use of the variable that `node` is assigned to, or NULL. */
static const Node *later_use(const Site *site, const Node *node) {
    const Node *assignment = with_parentheses(node)->parent;
    const Node *target = node_is(assignment, NODE_ASSIGN) ? node_child(assignment, ROLE_LEFT) : NULL;
    if (!target || target->kind != NODE_NAME)
        return NULL;
    const Node *scope = site->function ? site->function : site->root;
    for (const Node *use = node_end(assignment); use < node_end(scope); use++)
        if (use->kind == NODE_NAME && use->role != ROLE_NAME && str_equal(use->text, target->text))
            return use;
    return NULL;
}

/* Zero is neutral in a sum, but wipes out a product. */
static void add_for_use(const Site *site, StandIns *stand_ins, const Node *use) {
    ValueKind kind = stand_in_kind(site, use);
    const Node *sign = node_child(with_parentheses(use)->parent, ROLE_OPERATOR);
    bool scales = kind == VALUE_INT && sign && (str_starts(sign->text, "*") || str_starts(sign->text, "/"));
    if (scales)
        stand_ins_add(site, stand_ins, code_atom(str_from("1")), FIT_BY_KIND);
    stand_ins_add(site, stand_ins, code_empty(site, kind), scales ? FIT_BY_KIND : FIT_BY_USE);
}

static void add_all(const Site *site, StandIns *stand_ins, StandIns more) {
    for (size_t i = 0; i < more.count; i++)
        stand_ins_add(site, stand_ins, more.items[i].code, more.items[i].fit);
}

StandIns stand_ins_for(const Site *site, const Node *node) {
    StandIns stand_ins = {0};
    const Node *parent = with_parentheses(node)->parent;
    const Node *use = later_use(site, node);
    add_for_use(site, &stand_ins, use ? use : node);
    if (node_is(parent, NODE_RETURN))
        add_all(site, &stand_ins, stand_ins_returned(site));
    if (node_is(parent, NODE_ASSIGN))
        add_all(site, &stand_ins, stand_ins_assigned(site, node_child(parent, ROLE_LEFT)));

    bool informed = stand_ins.count > 0;
    ValueKind due = site_kind(site, node);
    if (!informed && due != VALUE_OBJECT && due != VALUE_NONE) {
        stand_ins_add(site, &stand_ins, code_empty(site, due), FIT_BY_KIND);
    } else if (!informed) {
        stand_ins_add(site, &stand_ins, code_empty(site, VALUE_INT), FIT_GUESS);
        stand_ins_add(site, &stand_ins, code_empty(site, VALUE_STR), FIT_GUESS);
    }
    stand_ins_add(site, &stand_ins, code_empty(site, VALUE_NONE), informed ? FIT_GUESS : FIT_NULL);
    return stand_ins;
}

/* Several different constants say less about any one of them. */
static StandIns shared_out(StandIns stand_ins) {
    for (size_t i = 0; stand_ins.count > 1 && i < stand_ins.count; i++)
        stand_ins.items[i].fit = FIT_BY_KIND;
    return stand_ins;
}

static Nodes own_nodes(const Site *site, NodeKind kind) {
    Nodes nodes = {0};
    const Node *scope = site->function ? site->function : site->root;
    for (const Node *node = scope; node < node_end(scope); node++)
        if (node->kind == kind && focus_function(node) == site->function)
            LIST_PUSH(site->arena, &nodes, node);
    return nodes;
}

StandIns stand_ins_returned(const Site *site) {
    StandIns stand_ins = {0};
    Nodes returns = own_nodes(site, NODE_RETURN);
    for (size_t i = 0; i < returns.count; i++) {
        const Node *value = node_first(returns.items[i]);
        if (!value || is_literal(value))
            stand_ins_add(site, &stand_ins, value ? code_of(site, value) : code_empty(site, VALUE_NONE),
                          FIT_ALREADY_USED);
    }
    return shared_out(stand_ins);
}

StandIns stand_ins_assigned(const Site *site, const Node *target) {
    StandIns stand_ins = {0};
    Nodes assignments = own_nodes(site, NODE_ASSIGN);
    for (size_t i = 0; target && i < assignments.count; i++) {
        const Node *left = node_child(assignments.items[i], ROLE_LEFT);
        const Node *value = node_child(assignments.items[i], ROLE_RIGHT);
        if (left && str_equal(left->text, target->text) && is_literal(value))
            stand_ins_add(site, &stand_ins, code_of(site, value), FIT_ALREADY_USED);
    }
    return shared_out(stand_ins);
}

static ValueKind declared_kind(const Site *site) {
    const Node *name = node_find(node_child(site->function, ROLE_TYPE), NODE_NAME);
    for (int kind = 0; name && kind < VALUE_KIND_COUNT; kind++)
        if (site->spelling->types[kind] && str_is(name->text, site->spelling->types[kind]))
            return (ValueKind)kind;
    return VALUE_OBJECT;
}

StandIns stand_ins_for_result(const Site *site) {
    StandIns stand_ins = stand_ins_returned(site);
    double fit = stand_ins.count ? FIT_GUESS : FIT_BY_KIND;
    stand_ins_add(site, &stand_ins, code_empty(site, declared_kind(site)), fit);
    Nodes returns = own_nodes(site, NODE_RETURN);
    for (size_t i = 0; i < returns.count; i++)
        stand_ins_add(site, &stand_ins, code_empty(site, site_kind(site, node_first(returns.items[i]))), fit);
    if (returns.count)
        stand_ins_add(site, &stand_ins, code_empty(site, VALUE_NONE), stand_ins.count ? FIT_GUESS : FIT_NULL);
    return stand_ins;
}
