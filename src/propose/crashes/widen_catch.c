/* A handler that was written for this kind of failure, but names one exception too few. */
#include "propose/crashes/code.h"
#include "propose/crashes/families.h"
#include "source/units.h"

static const double PRIOR = 0.85;
static const double PRIOR_UNRELATED = 0.4; /* the handler is not for bad data */
static const double PRIOR_OUTER = 0.3;     /* a try that is further out, or that covers much else, says less */
enum { SHORT_BODY_STATEMENTS = 3 };

/* A handler that only moves on to the loop's next item would drop this one without a word. */
static bool drops_item(const Node *handler) {
    const Node *action = node_first(node_find(handler, NODE_BLOCK));
    if (node_is(action, NODE_CONTINUE))
        return true;
    const Node *attempt = handler->parent;
    const Node *owner = attempt->parent->parent;
    bool ends_loop = !node_next(attempt) && (node_is(owner, NODE_EACH) || node_is(owner, NODE_WHILE));
    return node_is(action, NODE_NOTHING) && ends_loop && !node_find(node_child(attempt, ROLE_BODY), NODE_RETURN);
}

static void widen(const Site *site, const Node *handler, Str type, double prior) {
    const Node *caught = node_child(handler, ROLE_VALUE);
    if (node_is(caught, NODE_ALIAS))
        caught = node_first(caught);
    if (!caught || drops_item(handler))
        return;
    const Node *name = node_find(caught, NODE_NAME);
    if (prior > PRIOR_UNRELATED && !(name && spelling_lists(site->spelling->catchable, name->text)))
        prior = PRIOR_UNRELATED;
    const char *summary = str_format(site->arena, "handle %.*s like %.*s", STR_ARGS(type), STR_ARGS(caught->text));
    if (caught->kind == NODE_TUPLE) {
        propose_appending(site, caught, code_atom(type), prior, summary);
    } else {
        Code both = CODE(site, FORM_EITHER_TYPE, code_of(site, without_parentheses(caught)), code_atom(type));
        propose_replacing(site, caught, both, prior, summary);
    }
}

void family_widen_catch(const Site *site) {
    Str type = site_catchable(site);
    bool nearest = true;
    for (const Node *body = site->statement; type.len && body->parent && body != site->function; body = body->parent) {
        if (body->role != ROLE_BODY || body->parent->kind != NODE_TRY)
            continue;
        bool is_direct = site->statement->parent == body && site->fault.kind != FAULT_UNHASHABLE;
        bool close = nearest && is_direct && units_within(site->arena, body).count <= SHORT_BODY_STATEMENTS;
        for (const Node *handler = node_next(body); node_is(handler, NODE_CATCH); handler = node_next(handler))
            widen(site, handler, type, close ? PRIOR : PRIOR_OUTER);
        nearest = nearest && !node_is(node_next(body), NODE_CATCH);
    }
}
