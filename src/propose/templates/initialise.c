/* State that was never set up: a variable that only some paths assign, a field, or an import. */
#include "propose/templates/families.h"
#include "propose/templates/focus.h"
#include "propose/templates/stand_in.h"

static const double PRIOR_VARIABLE = 0.75;
static const double PRIOR_FIELD = 0.8;
static const double PRIOR_IMPORT = 0.9;
static const double FIT_FLAG = 0.9; /* a flag that is only ever raised starts lowered */

/* The outermost statement of the function that holds a node. */
static const Node *top_statement(const Site *site, const Node *node) {
    const Node *body = node_child(site->function, ROLE_BODY);
    while (node && node->parent != body)
        node = node->parent;
    return node;
}

/* By its use, and by the kind of what is assigned to it anywhere in `scope`. */
static StandIns first_values(const Site *site, const Node *scope) {
    StandIns values = stand_ins_for(site, site->focus);
    for (const Node *node = scope; node < node_end(scope); node++) {
        const Node *target = node->kind == NODE_ASSIGN ? node_child(node, ROLE_LEFT) : NULL;
        if (!target || !str_equal(target->text, site->focus->text))
            continue;
        const Node *value = node_child(node, ROLE_RIGHT);
        ValueKind kind = site_kind(site, value);
        Code empty = code_empty(site, kind);
        if (value && (kind == VALUE_BOOL || str_equal(value->text, empty.text)))
            stand_ins_add(site, &values, empty, FIT_FLAG);
    }
    return values;
}

static const char *summary_of(const Site *site, Code value) {
    return str_format(site->arena, "start '%.*s' as %.*s", STR_ARGS(site->focus->text), STR_ARGS(value.text));
}

static void initialise_variable(const Site *site) {
    const Node *first = top_statement(site, find_mention(node_child(site->function, ROLE_BODY), site->focus->text));
    if (!first)
        return;
    Site before = site_at(site, first);
    StandIns values = first_values(site, site->function);
    for (size_t i = 0; i < values.count; i++)
        propose_before(&before, CODE(&before, FORM_ASSIGN, code_of(site, site->focus), values.items[i].code),
                       PRIOR_VARIABLE * values.items[i].fit, summary_of(site, values.items[i].code));
}

static const Node *constructor_of(const Site *site, const Node *class) {
    for (const Node *method = node_first(node_child(class, ROLE_BODY)); method; method = node_next(method))
        if (method->kind == NODE_FUNCTION && str_is(node_first(method)->text, site->spelling->constructor))
            return method;
    return NULL;
}

static void initialise_field(const Site *site) {
    const Node *owner = node_child(site->focus, ROLE_VALUE);
    const Node *class = node_above(site->focus, NODE_CLASS);
    const Node *last = last_child(node_child(constructor_of(site, class), ROLE_BODY));
    Span lines;
    if (!owner || !str_is(owner->text, site->spelling->own_object) || site->focus->role == ROLE_CALLEE || !last ||
        !code_lines(site, last, last, &lines))
        return;
    Site after = site_at(site, last);
    StandIns values = first_values(site, class);
    for (size_t i = 0; i < values.count; i++) {
        Code line =
            CODE(&after, FORM_NEXT_LINE, CODE(site, FORM_ASSIGN, code_of(site, site->focus), values.items[i].code));
        propose_edit(site, (Edit){{lines.end, lines.end}, line.text}, PRIOR_FIELD * values.items[i].fit,
                     summary_of(site, values.items[i].code));
    }
}

/* After the file's first run of imports; or, if it has none, just where the module is needed. */
static void import_module(const Site *site) {
    Code import = CODE(site, FORM_IMPORT, code_of(site, site->focus));
    const char *summary = str_format(site->arena, "import '%.*s'", STR_ARGS(site->focus->text));
    const Node *last = node_find(site->root, NODE_IMPORT);
    while (node_is(node_next(last), NODE_IMPORT))
        last = node_next(last);
    Span lines;
    if (!site->function || !last || last->parent != site->root || !code_lines(site, last, last, &lines)) {
        propose_before(site, import, PRIOR_IMPORT, summary);
        return;
    }
    Site after = site_at(site, last);
    propose_edit(site, (Edit){{lines.end, lines.end}, CODE(&after, FORM_NEXT_LINE, import).text}, PRIOR_IMPORT,
                 summary);
}

void family_initialise(const Site *site) {
    const Node *focus = site->focus;
    FaultKind fault = site->fault.kind;
    if (fault == FAULT_UNSET_NAME && focus->kind == NODE_NAME && site->function)
        initialise_variable(site);
    if (fault == FAULT_NO_MEMBER && focus->kind == NODE_MEMBER)
        initialise_field(site);
    if (fault == FAULT_UNKNOWN_NAME && focus->role == ROLE_VALUE &&
        spelling_lists(site->spelling->modules, focus->text))
        import_module(site);
}
