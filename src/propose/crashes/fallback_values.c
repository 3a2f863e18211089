#include "propose/crashes/fallback_values.h"

#include "propose/crashes/focus.h"

#include <string.h>

static const double FIT_PRECEDENT = 1.0;     /* the file answers this very test so elsewhere */
static const double FIT_NO_ITEMS = 0.9;      /* nothing in, and an empty collection out */
static const double FIT_UNMODIFIED = 0.9;    /* with nothing to apply, what it works on comes back as it is */
static const double FIT_SPECIAL_CASE = 0.75; /* the one constant that it returns */
static const double FIT_ONE_OF_SEVERAL = 0.45;
static const double FIT_SAME_OUT = 0.5; /* a missing or empty argument comes back as it is */
static const double FIT_EMPTY_SCALAR = 0.3;
static const double FIT_GUESS = 0.2;

static const Node *sole_statement(const Node *branch) {
    const Node *body = node_child(branch, ROLE_BODY);
    return count_children(body) == 1 ? node_first(body) : NULL;
}

const Node *fallback_of_else(const Site *site) {
    for (const Node *node = site->statement->parent; node && node != site->function; node = node->parent) {
        const Node *last = node->kind == NODE_IF ? last_child(node) : NULL;
        if (node_is(last, NODE_ELSE) && !node_within(site->statement, last))
            return sole_statement(last);
    }
    return NULL;
}

const Node *fallback_of_next_return(const Site *site) {
    const Node *node = site->statement;
    while (node && !node_next(node))
        node = focus_branching(node);
    node = node_next(node);
    /* Further tests may come between, as in a list of cases. */
    while (node_is(node, NODE_IF))
        node = node_next(node);
    return node_is(node, NODE_RETURN) ? node : NULL;
}

bool fallback_is_needed(const Site *site) {
    Nodes returns = site_own_nodes(site, NODE_RETURN);
    for (size_t i = 0; i < returns.count; i++)
        if (node_first(returns.items[i]))
            return true;
    return false;
}

static Code returned_by(const Site *site, const Node *statement) {
    const Node *value = node_first(statement);
    return value ? code_of(site, value) : code_empty(site, VALUE_NONE);
}

static void add_constants(const Site *site, StandIns *results) {
    StandIns constants = {0};
    Nodes returns = site_own_nodes(site, NODE_RETURN);
    for (size_t i = 0; i < returns.count; i++)
        if (!node_first(returns.items[i]) || is_literal(node_first(returns.items[i])))
            stand_ins_add(site, &constants, returned_by(site, returns.items[i]), 1);
    for (size_t i = 0; i < constants.count; i++) {
        Code constant = constants.items[i].code;
        double fit = constants.count == 1 ? FIT_SPECIAL_CASE : FIT_ONE_OF_SEVERAL;
        stand_ins_add(site, results, constant, str_is(constant.text, site->spelling->true_value) ? FIT_GUESS : fit);
    }
}

static void add_precedents(const Site *site, StandIns *results, const Hazard *hazard) {
    StandIns found = {0};
    for (const Node *node = site->root; node < node_end(site->root); node++) {
        const Node *test = node->kind == NODE_IF ? node_child(node, ROLE_CONDITION) : NULL;
        const Node *action = test && str_equal(test->text, hazard->unsafe.text) ? sole_statement(node) : NULL;
        if (node_is(action, NODE_RETURN) && (!node_first(action) || is_literal(node_first(action))))
            stand_ins_add(site, &found, returned_by(site, action), 1);
    }
    for (size_t i = 0; i < found.count; i++)
        stand_ins_add(site, results, found.items[i].code, found.count == 1 ? FIT_PRECEDENT : FIT_ONE_OF_SEVERAL);
}

/* A variable has the kind of what is first assigned to it. */
static ValueKind kind_returned(const Site *site, const Node *value) {
    ValueKind kind = site_kind(site, value);
    Nodes assignments = site_own_nodes(site, NODE_ASSIGN);
    for (size_t i = 0; kind == VALUE_OBJECT && node_is(value, NODE_NAME) && i < assignments.count; i++)
        if (find_mention(node_child(assignments.items[i], ROLE_LEFT), value->text))
            kind = site_kind(site, node_child(assignments.items[i], ROLE_RIGHT));
    return kind;
}

static void add_empty(const Site *site, StandIns *results, ValueKind kind, bool has_no_input) {
    bool is_collection = kind == VALUE_LIST || kind == VALUE_SET || kind == VALUE_DICT;
    double fit = is_collection && has_no_input ? FIT_NO_ITEMS : FIT_EMPTY_SCALAR;
    if (kind != VALUE_NONE)
        stand_ins_add(site, results, code_empty(site, kind), kind == VALUE_BOOL ? FIT_SPECIAL_CASE : fit);
}

static void add_by_kind(const Site *site, StandIns *results, bool has_no_input) {
    add_empty(site, results, stand_in_declared_kind(site, site->function), has_no_input);
    Nodes returns = site_own_nodes(site, NODE_RETURN);
    for (size_t i = 0; i < returns.count; i++) {
        const Node *value = node_first(returns.items[i]);
        add_empty(site, results, kind_returned(site, value), has_no_input);
        if (str_is(call_name(value), site->spelling->iterator_function)) {
            Code nothing = CODE(site, FORM_CONVERT, code_atom(call_name(value)), code_empty(site, VALUE_LIST));
            stand_ins_add(site, results, nothing, has_no_input ? FIT_NO_ITEMS : FIT_EMPTY_SCALAR);
        }
    }
}

/* Not if the function is seen to give another kind of value. */
static bool may_return(const Site *site, const Node *parameter) {
    ValueKind kind = site_kind(site, parameter);
    Nodes returns = site_own_nodes(site, NODE_RETURN);
    ValueKind usual = returns.count ? kind_returned(site, node_first(returns.items[returns.count - 1])) : VALUE_OBJECT;
    return kind == VALUE_NONE || usual == VALUE_OBJECT || usual == VALUE_NONE || usual == kind;
}

/* Its name, its annotation or its documentation says that it may give nothing. */
static double fit_of_null(const Site *site) {
    const char *null = site->spelling->empty[VALUE_NONE];
    const Node *type = node_child(site->function, ROLE_TYPE);
    const Node *opening = node_first(node_first(node_child(site->function, ROLE_BODY)));
    if (strcasestr(str_copy(site->arena, node_first(site->function)->text).data, null))
        return FIT_SPECIAL_CASE;
    if (type &&
        (str_contains(type->text, str_from(null)) || str_contains(type->text, str_from(site->spelling->optional_type))))
        return FIT_SPECIAL_CASE;
    return node_is(opening, NODE_STRING) && str_contains(opening->text, str_from(null)) ? FIT_ONE_OF_SEVERAL
                                                                                        : FIT_GUESS;
}

static void add_parameters(const Site *site, StandIns *results, const Hazard *hazard, bool has_no_input) {
    const Node *subject = hazard ? site_parameter(site, hazard->subject) : NULL;
    Nodes returns = site_own_nodes(site, NODE_RETURN);
    for (size_t i = 0; i < returns.count; i++) {
        const Node *parameter = site_parameter(site, node_first(returns.items[i]));
        if (parameter)
            stand_ins_add(site, results, code_of(site, parameter),
                          subject && has_no_input ? FIT_UNMODIFIED : FIT_EMPTY_SCALAR);
    }
    bool is_lookup = subject && (hazard->kind == HAZARD_KEY || hazard->kind == HAZARD_INDEX);
    if (subject && !is_lookup && may_return(site, subject) && !str_is(subject->text, site->spelling->own_object))
        stand_ins_add(site, results,
                      hazard->kind == HAZARD_NULL ? code_empty(site, VALUE_NONE) : code_of(site, subject),
                      has_no_input ? FIT_SAME_OUT : FIT_EMPTY_SCALAR);
    Nodes parameters = site_parameters(site, site->function);
    size_t first = parameters.count && str_is(parameters.items[0]->text, site->spelling->own_object);
    if (first < parameters.count && parameters.items[first] != subject && may_return(site, parameters.items[first]))
        stand_ins_add(site, results, code_of(site, parameters.items[first]), FIT_GUESS);
}

StandIns fallback_values(const Site *site, const Hazard *hazard) {
    StandIns results = {0};
    if (!site->function || !fallback_is_needed(site))
        return results;
    bool has_no_input = hazard && (hazard->kind == HAZARD_NULL || hazard->kind == HAZARD_EMPTY);
    if (hazard)
        add_precedents(site, &results, hazard);
    add_constants(site, &results);
    add_by_kind(site, &results, has_no_input);
    add_parameters(site, &results, hazard, has_no_input);
    stand_ins_add(site, &results, code_empty(site, VALUE_NONE), fit_of_null(site));
    return results;
}
