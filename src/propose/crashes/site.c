#include "propose/crashes/site.h"

#include "propose/crashes/focus.h"

Nodes site_own_nodes(const Site *site, NodeKind kind) {
    Nodes nodes = {0};
    const Node *scope = site->function ? site->function : site->root;
    for (const Node *node = scope; node < node_end(scope); node++)
        if (node->kind == kind && focus_function(node) == site->function)
            LIST_PUSH(site->arena, &nodes, node);
    return nodes;
}

Site site_at(const Site *site, const Node *statement) {
    Site moved = *site;
    moved.statement = statement;
    return moved;
}

Site site_with_idea(const Site *site, const char *what, Str value) {
    Site named = *site;
    named.idea = str_format(site->arena, "%s: %.*s", what, STR_ARGS(value));
    return named;
}

const Value *site_value(const Site *site, const Node *node) {
    const Frame *frame = site->frame;
    node = without_parentheses(node);
    if (!frame || !node)
        return NULL;
    for (size_t i = 0; i < frame->observations.count; i++) {
        const Observation *seen = &frame->observations.items[i];
        if (seen->span.start == node->span.start && seen->span.end == node->span.end)
            return seen->raises ? NULL : &seen->value;
    }
    for (size_t i = 0; node->kind == NODE_NAME && i < frame->locals.count; i++)
        if (str_is(node->text, frame->locals.items[i].name))
            return &frame->locals.items[i].value;
    return NULL;
}

static ValueKind kind_by_syntax(const Site *site, const Node *node) {
    static const struct {
        NodeKind node;
        ValueKind value;
    } kinds[] = {
        {NODE_NULL, VALUE_NONE},  {NODE_BOOL, VALUE_BOOL},  {NODE_COMPARE, VALUE_BOOL}, {NODE_NOT, VALUE_BOOL},
        {NODE_NUMBER, VALUE_INT}, {NODE_STRING, VALUE_STR}, {NODE_LIST, VALUE_LIST},    {NODE_TUPLE, VALUE_TUPLE},
        {NODE_SET, VALUE_SET},    {NODE_DICT, VALUE_DICT},
    };
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (node->kind == kinds[i].node)
            return kinds[i].value;
    if (node->kind == NODE_COMPREHENSION && str_starts(node->text, "["))
        return VALUE_LIST;
    if (node->kind == NODE_COMPREHENSION && str_starts(node->text, "{"))
        return node_is(node_first(node), NODE_PAIR) ? VALUE_DICT : VALUE_SET;
    if (has_operator(node, "%") && node_is(node_first(node), NODE_STRING))
        return VALUE_STR;
    const Node *sign = node->kind == NODE_BINARY ? node_child(node, ROLE_OPERATOR) : NULL;
    if (sign && str_is(sign->text, "/"))
        return VALUE_FLOAT;
    if (sign && (str_is(sign->text, "//") || str_is(sign->text, "-") || str_is(sign->text, "*")))
        return VALUE_INT;
    return spelling_kind(site->spelling->converters, call_name(node));
}

ValueKind site_kind(const Site *site, const Node *node) {
    const Value *value = site_value(site, node);
    if (value)
        return value->kind;
    return node ? kind_by_syntax(site, without_parentheses(node)) : VALUE_OBJECT;
}

static Nodes arguments_of(const Site *site, const Node *call) {
    Nodes values = {0};
    const Node *arguments = node_child(call, ROLE_ARGUMENTS);
    for (const Node *each = node_first(arguments); each && arguments->kind == NODE_ARGUMENTS; each = node_next(each)) {
        const Node *value = each->kind == NODE_KEYWORD ? node_child(each, ROLE_VALUE) : each;
        if (each->kind == NODE_SPREAD)
            value = node_first(each);
        if (value)
            LIST_PUSH(site->arena, &values, value);
    }
    return values;
}

/* The variables, fields and entries that a test is about. */
static void add_tested(const Site *site, Nodes *tested, const Node *test) {
    for (const Node *node = test; test && node < node_end(test);) {
        bool is_place = node->kind == NODE_NAME || node->kind == NODE_MEMBER || node->kind == NODE_INDEX;
        if (is_place && node->role != ROLE_CALLEE)
            LIST_PUSH(site->arena, tested, node);
        node = is_place ? node_end(node) : node + 1;
    }
}

static Nodes refused_values(const Site *site, const Node *refusal) {
    Nodes values = {0};
    Nodes tests = focus_deciding_tests(site, refusal);
    for (size_t i = 0; i < tests.count; i++)
        add_tested(site, &values, tests.items[i]);
    return values;
}

Nodes site_operands(const Site *site, const Node *operation) {
    if (operation->kind == NODE_THROW || operation->kind == NODE_ASSERT)
        return refused_values(site, operation);
    if (operation->kind == NODE_CALL)
        return arguments_of(site, operation);
    bool only_right = operation->kind == NODE_EACH || operation->kind == NODE_ASSIGN;
    Nodes operands = {0};
    for (const Node *child = node_first(operation); child; child = node_next(child)) {
        bool is_operand = child->role != ROLE_OPERATOR && child->role != ROLE_NAME && child->kind != NODE_SLICE;
        if (only_right ? child->role == ROLE_RIGHT : is_operand)
            LIST_PUSH(site->arena, &operands, child);
        for (const Node *bound = node_first(child); bound && child->kind == NODE_SLICE; bound = node_next(bound))
            LIST_PUSH(site->arena, &operands, bound);
    }
    return operands;
}

Nodes site_parameters(const Site *site, const Node *function) {
    Nodes names = {0};
    for (const Node *each = node_first(node_child(function, ROLE_PARAMETERS)); each; each = node_next(each)) {
        const Node *name = each->kind == NODE_PARAMETER ? node_first(each) : each;
        if (node_is(name, NODE_NAME))
            LIST_PUSH(site->arena, &names, name);
    }
    return names;
}

const Node *site_parameter(const Site *site, const Node *node) {
    Nodes names = site_parameters(site, site->function);
    for (size_t i = 0; node && i < names.count; i++)
        if (str_equal(names.items[i]->text, node->text))
            return names.items[i];
    return NULL;
}

bool site_uses_later(const Site *site, const Node *variable, const Node *point) {
    const Node *scope = site->function ? site->function : site->root;
    for (const Node *node = node_end(point); is_variable(variable) && node < node_end(scope); node++)
        if (is_variable(node) && str_equal(node->text, variable->text))
            return !is_target(node);
    return false;
}

bool site_is_pure(const Site *site, const Node *node) {
    for (const Node *inner = node; inner < node_end(node); inner++) {
        if (inner->kind == NODE_CALL && !spelling_lists(site->spelling->pure_calls, call_name(inner)))
            return false;
        bool unknown = inner->kind == NODE_OTHER && inner->size > 1 && !node_is(inner->parent, NODE_STRING);
        if (unknown || inner->kind == NODE_YIELD || inner->kind == NODE_COMPREHENSION)
            return false;
    }
    return true;
}

bool site_is_written(const Site *site, const Node *node) {
    for (node = with_parentheses(node); !is_target(node); node = with_parentheses(node->parent)) {
        const Node *parent = node->parent;
        if (node->role != ROLE_VALUE || !(node_is(parent, NODE_MEMBER) || node_is(parent, NODE_INDEX)))
            return false;
        if (parent->role == ROLE_CALLEE && spelling_kind(site->spelling->mutators, call_name(parent->parent)))
            return true;
    }
    return true;
}

Str site_type_name(const Site *site, const char *type) {
    if (spelling_lists(site->spelling->builtins, str_from(type)))
        return str_from(type);
    Str bare = str_from("");
    for (const Node *node = site->root; node < node_end(site->root); node++) {
        if (node->kind != NODE_NAME || !str_is(node->text, type))
            continue;
        /* `datetime.datetime` is the class where `datetime` is the module, so a qualified use wins. */
        if (node->role == ROLE_NAME && node_is(node->parent, NODE_MEMBER) && site_is_pure(site, node->parent))
            return node->parent->text;
        bare = node->text;
    }
    return bare;
}

Str site_catchable(const Site *site) {
    const Exception *exception = site->evidence->exception;
    for (size_t i = 0; i <= exception->bases.count; i++) {
        const char *type = i == 0 ? exception->type : exception->bases.items[i - 1];
        if (spelling_lists(site->spelling->catch_alls, str_from(type)))
            break;
        Str name = str_from(type);
        if (!spelling_lists(site->spelling->catchable, name))
            name = site_type_name(site, type);
        if (name.len)
            return name;
    }
    return str_from("");
}
