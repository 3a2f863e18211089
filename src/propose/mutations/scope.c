#include "propose/mutations/scope.h"

#include "propose/mutations/callables.h"
#include "propose/mutations/definite.h"
#include "propose/mutations/types.h"
#include "propose/mutations/writing.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TERMS = 300, MOST_TERM_BYTES = 50, NEAR_LINES = 3 };

/* How likely each kind of term is to be wanted, beside a local variable. */
static const double WEIGHT_NOT_SET_YET = 0.1;
static const double WEIGHT_GLOBAL = 0.15;
static const double WEIGHT_IMPORTED = 0.04;
static const double WEIGHT_FIELD = 0.5;
static const double WEIGHT_MEMBER = 0.35;
static const double WEIGHT_EXPRESSION = 0.35;
static const double WEIGHT_LITERAL = 0.2;
static const double WEIGHT_USUAL_LITERAL = 0.4;
/* And what it gains by being used close by, or by being set and never read. */
static const double GAIN_IN_UNIT = 2.5;
static const double GAIN_NEARBY = 1.6;
static const double GAIN_UNREAD = 4;

typedef struct {
    Spot *spot;
    Map known; /* the texts of the simple terms */
} Collector;

bool scope_is_value(const Node *node) {
    const Node *parent = node->parent;
    bool is_expression = node->kind >= NODE_NAME && node->kind != NODE_SLICE && node->kind != NODE_ARGUMENTS &&
                         node->kind != NODE_KEYWORD && node->kind != NODE_SPREAD && node->kind != NODE_FILTER &&
                         node->kind != NODE_PAIR && node->kind != NODE_HOLE && node->kind != NODE_YIELD;
    if (!is_expression || (node->kind == NODE_NAME && !is_variable(node)) || is_target(node) || unit_is(node))
        return false;
    if (node->role == ROLE_CALLEE || node->role == ROLE_ARGUMENTS || node->role == ROLE_DECLARATOR)
        return false;
    if (parent->role == ROLE_PARAMETERS || parent->kind == NODE_PARAMETER)
        return node->role == ROLE_VALUE;
    bool is_head = node->kind == NODE_GROUP && node->role == ROLE_CONDITION && unit_is(parent);
    return !is_head && parent->kind != NODE_STATEMENT && parent->kind != NODE_STEP;
}

static void list_nodes(Spot *spot) {
    Nodes all = unit_nodes(spot->arena, spot->unit);
    const Node *skipped = NULL;
    for (size_t i = 0; i < all.count; i++) {
        const Node *node = all.items[i];
        bool names_a_macro = node->role == ROLE_LEFT && node_is(node->parent->parent, NODE_MACRO);
        if (!node_within(node, skipped) && (node->role == ROLE_TYPE || names_a_macro))
            skipped = node;
        if (node_within(node, skipped))
            continue;
        LIST_PUSH(spot->arena, &spot->nodes, node);
        bool is_refused =
            spot->facts && (node->role == ROLE_START || node->role == ROLE_STEP || type_of(spot, node).is_class);
        if (scope_is_value(node) && !is_refused)
            LIST_PUSH(spot->arena, &spot->values, node);
    }
}

static double gain_by_use(const Spot *spot, Str text, bool is_local) {
    const Node *region = spot->function ? spot->function : spot->unit;
    long own_line = source_line_at(spot->source, spot->unit->span.start);
    double gain = 1;
    bool is_read = false;
    for (const Node *node = region; node < node_end(region); node++) {
        if (!str_equal(node->text, text) || node->role == ROLE_NAME)
            continue;
        is_read = is_read || scope_is_value(node) || node->role == ROLE_CALLEE;
        if (unit_of(node) == spot->unit)
            gain = GAIN_IN_UNIT;
        else if (labs(source_line_at(spot->source, node->span.start) - own_line) <= NEAR_LINES)
            gain = MAX(gain, GAIN_NEARBY);
    }
    return is_local && !is_read ? GAIN_UNREAD : gain;
}

static void add_term(Collector *collector, Term term) {
    Spot *spot = collector->spot;
    void **slot = map_slot(spot->arena, &collector->known, term.text);
    term.type.bound = NULL;
    if (!*slot && spot->simple.count < MOST_TERMS && term.type.kind != VALUE_CALLABLE)
        LIST_PUSH(spot->arena, &spot->simple, term);
    *slot = spot;
}

typedef LIST(Term *) Variables;

static void add_named(Spot *spot, Term named, Variables *variables) {
    void **slot = map_slot(spot->arena, &spot->variables, named.text);
    Term *outer = *slot;
    if (outer && outer->weight >= named.weight)
        return;
    if (outer)
        outer->weight = 0;
    Term *term = ARENA_NEW(spot->arena, Term, 1);
    *term = named;
    *slot = term;
    LIST_PUSH(spot->arena, variables, term);
}

static void add_variable(Spot *spot, const Node *name, double weight, Variables *variables) {
    if (!name || str_is(name->text, "_"))
        return;
    bool is_constant = node_above(name, NODE_MACRO) || node_is(name->parent, NODE_ENUMERATOR) ||
                       weight == WEIGHT_IMPORTED || (weight == WEIGHT_GLOBAL && !spot->idioms->type_words);
    add_named(spot, (Term){name->text, GRIP_ATOM, type_defined(spot, name), weight, !is_constant, false}, variables);
}

static void add_parameters(Spot *spot, const Node *list, Variables *variables) {
    for (const Node *parameter = node_first(list); parameter; parameter = node_next(parameter))
        add_variable(spot, declared_name(parameter), 1, variables);
}

/* A declaration reaches the rest of its block. Without declarations, a name belongs to the whole function,
 * though that of a loop is seldom wanted outside it. */
static void add_locals(Spot *spot, const Node *function, Variables *variables) {
    add_parameters(spot, declared_parameters(function), variables);
    const Node *loop = loop_around(spot->unit);
    for (const Node *node = function + 1; node < node_end(function); node++) {
        if (function_around(node) != function || !(unit_is(node) || node->kind == NODE_DECLARATION))
            continue;
        bool is_before = node < spot->unit || (node->role == ROLE_START && node->parent == spot->unit);
        if (spot->idioms->type_words &&
            !(node->kind == NODE_DECLARATION && is_before && node_within(spot->unit, node->parent)))
            continue;
        Nodes names = unit_defines(spot->arena, node);
        bool is_over = node->kind == NODE_EACH && !node_within(spot->unit, node);
        for (size_t i = 0; i < names.count; i++)
            if (!is_over || find_mention(spot->unit, names.items[i]->text))
                add_variable(spot, names.items[i], is_before || node_within(node, loop) ? 1 : WEIGHT_NOT_SET_YET,
                             variables);
    }
}

/* The variables of the unit's comprehensions and lambdas, or a macro's parameters. */
static void add_inner_variables(Spot *spot, Variables *variables) {
    if (spot->unit->kind == NODE_MACRO)
        add_parameters(spot, node_child(node_child(node_first(spot->unit), ROLE_LEFT), ROLE_ARGUMENTS), variables);
    for (size_t i = 1; i < spot->nodes.count; i++) {
        const Node *node = spot->nodes.items[i];
        Nodes names = node->kind == NODE_EACH ? unit_defines(spot->arena, node) : (Nodes){0};
        for (size_t j = 0; j < names.count; j++)
            add_variable(spot, names.items[j], 1, variables);
        if (node->kind == NODE_LAMBDA)
            add_parameters(spot, declared_parameters(node), variables);
    }
}

/* Those of a loop's head, or of a lambda, are declared within the unit. */
static bool reaches_unit(const Spot *spot, const LocalFacts *local) {
    Span unit = spot->unit->span;
    if (local->reach.start <= unit.start)
        return unit.start < local->reach.end;
    return local->reach.end <= unit.end && spot->unit->kind != NODE_EACH &&
           unit_of(node_at(spot->source->root, (Span){local->reach.start - 1, local->reach.start})) == spot->unit;
}

static Variables told_variables(Spot *spot) {
    Variables variables = {0};
    Members members = callables_in_reach(spot);
    for (const Member *field = members.items; field < members.items + members.count; field++) {
        bool is_constant = field->is_static && field->is_final;
        double weight = !is_constant ? WEIGHT_FIELD : field->is_standard ? WEIGHT_IMPORTED : WEIGHT_GLOBAL;
        if (!field->is_method && !str_is(field->name, "serialVersionUID"))
            add_named(spot, (Term){field->name, GRIP_ATOM, field->type, weight, !is_constant, field->is_final},
                      &variables);
    }
    const Region *innermost = NULL;
    for (size_t i = 0; i < spot->facts->regions.count; i++)
        if (span_contains(spot->facts->regions.items[i].span, spot->unit->span))
            innermost = &spot->facts->regions.items[i];
    if (innermost && !innermost->is_static)
        add_named(spot, (Term){str_from(spot->spelling->own_object), GRIP_ATOM, innermost->owner, 1, false, true},
                  &variables);
    for (const LocalFacts *local = spot->facts->locals.items;
         local < spot->facts->locals.items + spot->facts->locals.count; local++)
        if (reaches_unit(spot, local))
            add_named(spot, (Term){local->name, GRIP_ATOM, local->type, 1, true, local->is_final}, &variables);
    return variables;
}

static Variables find_variables(Spot *spot) {
    if (spot->facts)
        return told_variables(spot);
    Variables variables = {0};
    for (size_t i = 0; i < spot->globals->all.count; i++) {
        const Global *global = &spot->globals->all.items[i];
        bool is_own = global->source == spot->source;
        bool is_visible = is_own || spot->idioms->type_words || find_mention(spot->source->root, global->name->text);
        if (is_visible && !node_above(global->name, NODE_TYPE_ALIAS))
            add_variable(spot, global->name, is_own ? WEIGHT_GLOBAL : WEIGHT_IMPORTED, &variables);
    }
    for (const Node *function = spot->function; function; function = function_around(function))
        add_locals(spot, function, &variables);
    add_inner_variables(spot, &variables);
    return variables;
}

/* A field needs no `this` unless a variable hides it. */
static bool is_named_alone(const Spot *spot, Term owner, Str name) {
    const Term *variable = map_find(&spot->variables, name);
    return spot->facts && str_is(owner.text, spot->spelling->own_object) && variable && variable->weight < 1;
}

static void add_members(Collector *collector, Term owner) {
    const Spot *spot = collector->spot;
    Members members = type_members(spot, owner.type);
    for (size_t i = 0; i < members.count; i++) {
        if (is_named_alone(spot, owner, members.items[i].name))
            continue;
        Term member =
            WRITE(spot, owner.type.kind == VALUE_POINTER ? "$1->$2" : "$1.$2", owner, term_atom(members.items[i].name));
        member.type = members.items[i].type.kind == VALUE_NONE ? (Type){0} : members.items[i].type;
        member.weight = WEIGHT_MEMBER * MIN(owner.weight, GAIN_NEARBY) * gain_by_use(spot, member.text, false);
        member.is_assignable = !owner.type.is_class;
        member.is_final = members.items[i].is_final;
        add_term(collector, member);
    }
}

static void add_usual_literals(Collector *collector) {
    const Spelling *spelling = collector->spot->spelling;
    for (int kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        bool is_rare = kind == VALUE_BYTES || kind == VALUE_TUPLE || kind == VALUE_FLOAT;
        if (spelling->empty[kind] && !is_rare)
            add_term(collector, (Term){str_from(spelling->empty[kind]),
                                       GRIP_ATOM,
                                       {.kind = (ValueKind)kind},
                                       WEIGHT_USUAL_LITERAL * (kind == VALUE_INT ? 2 : 1),
                                       false,
                                       false});
    }
    add_term(collector, (Term){str_from("1"), GRIP_ATOM, {.kind = VALUE_INT}, WEIGHT_USUAL_LITERAL, false, false});
    add_term(collector, (Term){str_from("-1"), GRIP_PREFIX, {.kind = VALUE_INT}, WEIGHT_LITERAL, false, false});
    add_term(collector, (Term){str_from("2"), GRIP_ATOM, {.kind = VALUE_INT}, WEIGHT_LITERAL / 2, false, false});
    if (spelling->true_value)
        add_term(
            collector,
            (Term){
                str_from(spelling->true_value), GRIP_ATOM, {.kind = VALUE_BOOL}, WEIGHT_USUAL_LITERAL, false, false});
}

/* A class needs no declaration, though one in code from another file may need an import. */
static bool names_class(const Spot *spot, const Node *name) {
    if (node_within(name, spot->source->root))
        return type_of(spot, name).is_class;
    return name->role == ROLE_VALUE && isupper((unsigned char)name->text.data[0]) &&
           find_mention(spot->source->root, name->text);
}

Nodes scope_lacks(const Spot *spot, const Node *code) {
    Nodes lacking = {0};
    for (const Node *node = code; node < node_end(code); node++) {
        if (!is_variable(node) || map_find(&spot->variables, node->text) || find_mention(code, node->text) < node - 1)
            continue;
        if (!spelling_lists(spot->spelling->builtins, node->text) &&
            !spelling_lists(spot->spelling->modules, node->text) && !(spot->facts && names_class(spot, node)))
            LIST_PUSH(spot->arena, &lacking, node);
    }
    return lacking;
}

static bool is_reusable(const Spot *spot, const Node *node) {
    if (!scope_is_value(node) || node->text.len > MOST_TERM_BYTES || memchr(node->text.data, '\n', node->text.len))
        return false;
    bool has_effect = node_find(node, NODE_STEP) || node_find(node, NODE_ASSIGN) || node_find(node, NODE_UPDATE);
    return node->kind != NODE_NAME && node->kind != NODE_GROUP && !has_effect && scope_lacks(spot, node).count == 0;
}

static void add_expressions(Collector *collector) {
    const Spot *spot = collector->spot;
    for (const Node *node = spot->function; node && node < node_end(spot->function); node++) {
        if (!is_reusable(spot, node) && !(is_target(node) && sole_index(node) && !scope_lacks(spot, node).count))
            continue;
        Term term = term_of(spot, node);
        if (term.type.is_class || (spot->facts && !term.type.facts))
            continue;
        if (spot->facts && node->kind == NODE_CALL && !term_is_new_object(term))
            term.is_assignable = term.is_final = true;
        if (is_constant_name(spot, node))
            term.is_assignable = false;
        term.weight = is_literal(node) ? WEIGHT_LITERAL : WEIGHT_EXPRESSION * gain_by_use(spot, node->text, false);
        add_term(collector, term);
    }
}

/* Those of the classes that the function names, and of the enumerations that its variables are of. */
static void add_constants(Collector *collector) {
    const Spot *spot = collector->spot;
    for (const Node *node = spot->function; node && node < node_end(spot->function); node++) {
        Term owner = is_variable(node) || node->kind == NODE_TYPE ? term_of(spot, node) : (Term){0};
        owner.grip = GRIP_ATOM;
        owner.weight = WEIGHT_GLOBAL;
        if (owner.type.is_class && node->size == 1 && find_mention(spot->function, node->text) == node &&
            (is_variable(node) || owner.type.kind == VALUE_OBJECT))
            add_members(collector, owner);
    }
}

void scope_survey(Spot *spot) {
    list_nodes(spot);
    Variables variables = find_variables(spot);
    Collector collector = {.spot = spot};
    add_usual_literals(&collector);
    /* The innermost come first, in case there are too many. */
    for (size_t i = variables.count; i-- > 0;) {
        Term term = *variables.items[i];
        bool is_local = term.weight > WEIGHT_GLOBAL || term.weight == WEIGHT_NOT_SET_YET;
        if (term.weight == 0 || term.type.kind == VALUE_CALLABLE || (!is_local && spot->simple.count > MOST_TERMS / 2))
            continue;
        bool is_own_object = spot->spelling->own_object && str_is(term.text, spot->spelling->own_object);
        term.weight *= gain_by_use(spot, term.text, term.weight == 1 && !is_own_object);
        add_members(&collector, term);
        term.weight = is_own_object ? WEIGHT_GLOBAL : term.weight;
        add_term(&collector, term);
    }
    add_expressions(&collector);
    if (spot->facts) {
        add_constants(&collector);
        callables_survey(spot);
        definite_survey(spot);
    }
}
