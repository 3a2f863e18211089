/* A conversion that is handed a value of its own target type: `x if isinstance(x, str) else x.decode()`. */
#include "propose/crashes/code.h"
#include "propose/crashes/families.h"
#include "propose/crashes/hazard.h"

#include <string.h>
#include <strings.h>

static const double PRIOR_SAME_TYPE = 0.58; /* the names say that the conversion gives this very type */
static const double PRIOR_OTHER = 0.25;

static bool mentions(const Site *site, const Node *node, const char *type) {
    return node && strcasestr(str_copy(site->arena, node->text).data, type);
}

static void pass_in_expression(const Site *site, const Node *call, const Node *input, const Value *value, Code test) {
    ValueKind gives = spelling_kind(site->spelling->converters, call_name(call));
    if (gives != VALUE_OBJECT && gives != value->kind)
        return;
    bool is_method = input == call_receiver(call);
    const Node *callee = node_child(call, ROLE_CALLEE);
    bool named = is_method ? mentions(site, node_child(callee, ROLE_NAME), value->type)
                           : value->kind == VALUE_OBJECT && mentions(site, callee, value->type);
    /* A call with more to go on does more than convert. */
    if (!named && gives == VALUE_OBJECT && site_operands(site, call).count != (is_method ? 0 : 1))
        return;
    propose_replacing(site, call, CODE(site, FORM_CHOICE, test, code_of(site, input), code_of(site, call)),
                      gives != VALUE_OBJECT || named ? PRIOR_SAME_TYPE : PRIOR_OTHER,
                      str_format(site->arena, "leave a value that is %s already as it is", value->type));
}

static void pass_by_returning(const Site *site, const Node *input, const Value *value, Code test) {
    if (!site_parameter(site, input) || !node_find(site->function, NODE_RETURN) ||
        !hazard_reaches(site, site->statement))
        return;
    bool named = mentions(site, node_child(site->function, ROLE_TYPE), value->type) ||
                 mentions(site, node_child(site->function, ROLE_NAME), value->type);
    propose_guarding(site, test, CODE(site, FORM_RETURN, code_of(site, input)), named ? PRIOR_SAME_TYPE : PRIOR_OTHER,
                     str_format(site->arena, "return a value that is %s already as it is", value->type));
}

void family_pass_through(const Site *site) {
    const Node *focus = site->focus;
    Nodes operands = hazard_mistyped_operands(site);
    bool wrong_type = site->fault.kind == FAULT_BAD_TYPE || site->fault.kind == FAULT_NO_MEMBER;
    if (!wrong_type || operands.count == 0 || (focus->kind != NODE_CALL && focus->kind != NODE_MEMBER))
        return;
    for (size_t i = 0; i < operands.count; i++) {
        const Node *input = operands.items[i];
        const Value *value = site_value(site, input);
        Str type = value ? site_type_name(site, value->type) : str_from("");
        if (!value || type.len == 0 || is_literal(input) || !site_is_pure(site, input))
            continue;
        Code test = CODE(site, FORM_IS_TYPE, code_of(site, input), code_atom(type));
        const Node *call = focus->role == ROLE_CALLEE ? focus->parent : focus;
        if (call->kind == NODE_CALL && !node_is(call->parent, NODE_STATEMENT))
            pass_in_expression(site, call, input, value, test);
        pass_by_returning(site, input, value, test);
    }
}
