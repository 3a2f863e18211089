/* A library function that has an argument for just this case: `max(xs, default=0)`, `line.split("=", 1)`. */
#include "propose/crashes/families.h"
#include "propose/crashes/stand_in.h"

static const double PRIOR_DEFAULT = 0.7;
static const double PRIOR_FIXED = 0.7;
static const double PRIOR_LOSSY = 0.5; /* what cannot be read is replaced */

static void add_argument(const Site *site, const Node *call, const OptionalArgument *optional, Str value,
                         double prior) {
    const Node *arguments = node_child(call, ROLE_ARGUMENTS);
    const char *argument = str_format(site->arena, "%s%.*s", optional->prefix, STR_ARGS(value));
    const char *summary = str_format(site->arena, "pass %s to %s", argument, optional->callee);
    if (arguments->kind == NODE_ARGUMENTS) {
        propose_appending(site, arguments, code_atom(str_from(argument)), prior, summary);
    } else { /* a lone generator needs parentheses of its own now */
        const char *both = str_format(site->arena, "(%.*s, %s)", STR_ARGS(arguments->text), argument);
        propose_edit(site, (Edit){arguments->span, str_from(both)}, prior, summary);
    }
}

static void complete_call(const Site *site, const Node *call, const OptionalArgument *optional) {
    if (optional->value) {
        add_argument(site, call, optional, str_from(optional->value),
                     optional->fault == FAULT_BAD_ENCODING ? PRIOR_LOSSY : PRIOR_FIXED);
        return;
    }
    StandIns stand_ins = {0};
    if (node_is(call->parent, NODE_STATEMENT))
        stand_ins_add(site, &stand_ins, code_empty(site, VALUE_NONE), 1);
    else
        stand_ins = stand_ins_for(site, call);
    for (size_t i = 0; i < stand_ins.count; i++)
        if (stand_ins.items[i].code.binding != BIND_BARE)
            add_argument(site, call, optional, stand_ins.items[i].code.text, PRIOR_DEFAULT * stand_ins.items[i].fit);
}

static size_t count_positional(const Node *arguments) {
    size_t count = 0;
    for (const Node *argument = node_first(arguments); argument; argument = node_next(argument))
        count += argument->kind != NODE_KEYWORD;
    return count;
}

void family_optional_argument(const Site *site) {
    const Node *call = site->focus->kind == NODE_ASSIGN ? node_child(site->focus, ROLE_RIGHT) : site->focus;
    const Node *arguments = node_child(call, ROLE_ARGUMENTS);
    if (!arguments)
        return;
    size_t given = arguments->kind == NODE_ARGUMENTS ? count_positional(arguments) : 1;
    for (const OptionalArgument *optional = site->spelling->optional_arguments; optional->callee; optional++)
        if (optional->fault == site->fault.kind && str_is(call_name(call), optional->callee) &&
            (given == 1 || (given == 0 && *optional->prefix)))
            complete_call(site, call, optional);
}
