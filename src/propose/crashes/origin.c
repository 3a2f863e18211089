/* A null mended where it was made: in a lookup with no default, or in a function that has returned it. */
#include "propose/crashes/families.h"
#include "propose/crashes/focus.h"
#include "propose/crashes/hazard.h"
#include "propose/crashes/stand_in.h"

static const double PRIOR_LOOKUP = 0.5;
static const double PRIOR_CALLEE = 0.4;
static const double PRIOR_FORGOTTEN_RETURN = 0.75;

/* The expression that gave an operand its value: itself, or what was last assigned to it. */
static const Node *maker_of(const Site *site, const Node *operand) {
    const Node *maker = operand;
    Nodes assignments = site_own_nodes(site, NODE_ASSIGN);
    for (size_t i = 0; operand->kind == NODE_NAME && i < assignments.count; i++) {
        const Node *target = node_child(assignments.items[i], ROLE_LEFT);
        if (target && node_end(assignments.items[i]) <= operand && str_equal(target->text, operand->text))
            maker = node_child(assignments.items[i], ROLE_RIGHT);
    }
    return without_parentheses(maker);
}

static const Node *definition_of(const Site *site, const Node *call) {
    for (const Node *node = site->root; node < node_end(site->root); node++)
        if (node->kind == NODE_FUNCTION && str_equal(node_first(node)->text, call_name(call)))
            return node;
    return NULL;
}

/* A function that ends by working a value out, and does not hand it back. */
static void add_return(const Site *site, const Node *function) {
    const Node *last = last_child(node_child(function, ROLE_BODY));
    const Node *value = node_is(last, NODE_STATEMENT) ? node_first(last) : NULL;
    if (value && value->kind != NODE_ASSIGN && value->kind != NODE_UPDATE && value->kind != NODE_STRING)
        propose_edit(site, (Edit){last->span, CODE(site, FORM_RETURN, code_of(site, value)).text},
                     PRIOR_FORGOTTEN_RETURN, "return what the function worked out");
}

static void change_nulls(const Site *site, const Node *function, const StandIn *other) {
    Code replacement = CODE(site, FORM_RETURN, other->code);
    const char *summary = str_format(site->arena, "have '%.*s' return %.*s, not nothing",
                                     STR_ARGS(node_first(function)->text), STR_ARGS(other->code.text));
    for (const Node *node = function; node < node_end(function); node++)
        if (node->kind == NODE_RETURN && focus_function(node) == function &&
            (!node_first(node) || node_first(node)->kind == NODE_NULL))
            propose_edit(site, (Edit){node->span, replacement.text}, PRIOR_CALLEE * other->fit, summary);
}

static void mend(const Site *site, const Node *operand, const Node *call) {
    const Node *arguments = node_child(call, ROLE_ARGUMENTS);
    bool is_lookup = str_is(call_name(call), site->spelling->lookup_method) && node_is(arguments, NODE_ARGUMENTS) &&
                     count_children(arguments) == 1;
    const Node *function = is_lookup ? NULL : definition_of(site, call);
    if (function)
        add_return(site, function);
    StandIns others = stand_ins_for(site, operand);
    for (size_t i = 0; !site_is_written(site, operand) && i < others.count; i++) {
        const StandIn *other = &others.items[i];
        if (stand_in_is_null(site, other))
            continue;
        Site named = site_with_idea(site, "null", other->code.text);
        if (is_lookup)
            propose_appending(&named, arguments, other->code, PRIOR_LOOKUP * other->fit,
                              str_format(site->arena, "give the lookup a default of %.*s", STR_ARGS(other->code.text)));
        if (function)
            change_nulls(&named, function, other);
    }
}

void family_origin(const Site *site) {
    Nodes operands = hazard_null_operands(site);
    for (size_t i = 0; i < operands.count; i++) {
        const Node *maker = maker_of(site, operands.items[i]);
        if (node_is(maker, NODE_CALL))
            mend(site, operands.items[i], maker);
    }
}
