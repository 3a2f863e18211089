/* A parameter that a function takes but forgets to hand to the function that it calls. */
#include "propose/crashes/code.h"
#include "propose/crashes/families.h"
#include "propose/crashes/focus.h"

#include <string.h>

static const double PRIOR_REQUIRED = 0.85; /* the exception names it */
static const double PRIOR_SHARED = 0.75;   /* the callee has a parameter of that name */
static const double PRIOR_UNUSED = 0.6;    /* nothing else uses it */

static bool mentions(const Node *region, Str name) {
    for (const Node *node = region; region && node < node_end(region); node++)
        if (node->kind == NODE_NAME && str_equal(node->text, name))
            return true;
    return false;
}

static bool defined_with(const Site *site, Str callee, Str name) {
    for (const Node *function = site->root; function < node_end(site->root); function++) {
        const Node *own_name = function->kind == NODE_FUNCTION ? node_child(function, ROLE_NAME) : NULL;
        if (own_name && str_equal(own_name->text, callee) && mentions(node_child(function, ROLE_PARAMETERS), name))
            return true;
    }
    return false;
}

/* The callee may be in another file, but if it is on the stack its variables are known. */
static bool called_frame_has(const Site *site, Str name) {
    if (!site->frame || site->frame == site->evidence->frames.items)
        return false;
    const Frame *called = site->frame - 1;
    for (size_t i = 0; i < called->locals.count; i++)
        if (str_is(name, called->locals.items[i].name))
            return true;
    return false;
}

/* An option that is at its default would change nothing. */
static bool was_chosen(const Site *site, const Node *parameter) {
    const Value *value = site_value(site, parameter);
    const Node *usual = node_child(parameter->parent, ROLE_VALUE);
    if (!value || !is_literal(usual))
        return true;
    bool same_text = usual->kind == NODE_STRING && usual->text.len >= 2 && strlen(value->repr) == usual->text.len &&
                     strncmp(usual->text.data + 1, value->repr + 1, usual->text.len - 2) == 0;
    return !same_text && !str_is(usual->text, value->repr);
}

static double prior_for(const Site *site, const Node *parameter) {
    Str name = parameter->text;
    if (!node_is(parameter->parent, NODE_PARAMETER) || !node_child(parameter->parent, ROLE_VALUE))
        return 0; /* only an option can be forgotten without the call failing every time */
    if (!was_chosen(site, parameter))
        return 0;
    if (defined_with(site, call_name(site->focus), name) || called_frame_has(site, name))
        return PRIOR_SHARED;
    if (site->fault.kind == FAULT_REFUSED && !spelling_lists(site->spelling->pure_calls, call_name(site->focus)))
        return PRIOR_SHARED; /* the replay shows whether it has */
    return mentions(node_child(site->function, ROLE_BODY), name) ? 0 : PRIOR_UNUSED;
}

static void pass(const Site *site, const Node *arguments, Str name, double prior) {
    if (prior > 0 && !mentions(arguments, name))
        propose_appending(site, arguments, CODE(site, FORM_KEYWORD, code_atom(name), code_atom(name)), prior,
                          str_format(site->arena, "pass on '%.*s'", STR_ARGS(name)));
}

static void complete_call(const Site *site) {
    const Node *arguments = node_child(site->focus, ROLE_ARGUMENTS);
    if (!node_is(arguments, NODE_ARGUMENTS))
        return;
    if (site->fault.kind == FAULT_MISSING_ARGUMENT && mentions(site->function, site->fault.subject))
        pass(site, arguments, site->fault.subject, PRIOR_REQUIRED);
    Nodes parameters = site_parameters(site, site->function);
    for (size_t i = 0; i < parameters.count; i++)
        pass(site, arguments, parameters.items[i]->text, prior_for(site, parameters.items[i]));
}

/* For a refusal, the calls to look at are those in the tests that led to it. */
void family_pass_keyword(const Site *site) {
    complete_call(site);
    Nodes tests = site->fault.kind == FAULT_REFUSED ? focus_deciding_tests(site, site->focus) : (Nodes){0};
    for (size_t i = 0; i < tests.count; i++) {
        Site in_test = *site;
        for (in_test.focus = tests.items[i]; in_test.focus < node_end(tests.items[i]); in_test.focus++)
            complete_call(&in_test);
    }
}
