/* State that was never set up: a variable that only some paths assign, a field, or an import. */
#include "propose/crashes/families.h"
#include "propose/crashes/hazard.h"
#include "propose/crashes/stand_in.h"

static const double PRIOR_VARIABLE = 0.75;
static const double PRIOR_FIELD = 0.85;
static const double PRIOR_IMPORT = 0.9;

/* The outermost statement of the function that holds a node. */
static const Node *top_statement(const Site *site, const Node *node) {
    const Node *body = node_child(site->function, ROLE_BODY);
    while (node && node->parent != body)
        node = node->parent;
    return node;
}

static const char *summary_of(const Site *site, Code value) {
    return str_format(site->arena, "start '%.*s' as %.*s", STR_ARGS(site->focus->text), STR_ARGS(value.text));
}

static void initialise_variable(const Site *site) {
    const Node *first = top_statement(site, find_mention(node_child(site->function, ROLE_BODY), site->focus->text));
    if (!first)
        return;
    Site before = site_at(site, first);
    StandIns values = stand_ins_for(site, site->focus);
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

static void add_to_constructor(const Site *site, Code assignment, double prior, const char *summary) {
    const Node *owner = node_child(site->focus, ROLE_VALUE);
    const Node *last = last_child(node_child(constructor_of(site, node_above(site->focus, NODE_CLASS)), ROLE_BODY));
    Span lines;
    if (!owner || !str_is(owner->text, site->spelling->own_object) || !last || !code_lines(site, last, last, &lines))
        return;
    Site after = site_at(site, last);
    propose_edit(site, (Edit){{lines.end, lines.end}, CODE(&after, FORM_NEXT_LINE, assignment).text}, prior, summary);
}

/* A new constructor cannot mend an object that exists already, so a field that is written is also made on first use.
 * One that is only read has `member-default`. */
static void initialise_field(const Site *site) {
    Hazards hazards = hazards_at(site);
    bool on_first_use = hazards.count && site_is_written(site, site->focus) && hazard_reaches(site, site->statement);
    StandIns values = stand_ins_for(site, site->focus);
    for (size_t i = 0; site->focus->role != ROLE_CALLEE && i < values.count; i++) {
        Code value = values.items[i].code;
        Site named = site_with_idea(site, "field", value.text);
        Code assignment = CODE(site, FORM_ASSIGN, code_of(site, site->focus), value);
        double prior = PRIOR_FIELD * values.items[i].fit;
        add_to_constructor(&named, assignment, prior, summary_of(site, value));
        if (on_first_use)
            propose_guarding(&named, hazards.items[0].unsafe, assignment, prior, summary_of(site, value));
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
