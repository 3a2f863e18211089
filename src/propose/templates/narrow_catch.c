/* A new handler around one statement, for one exception, with a fallback that the function has already. */
#include "propose/templates/families.h"
#include "propose/templates/stand_in.h"
#include "source/lines.h"

static const double PRIOR = 0.3;

static void wrap(const Site *site, Str type, Code fallback, double fit) {
    /* Up to the end of the line, so that a comment stays with its statement. */
    const Node *statement = site->statement;
    Str rest = str_slice(site->source, statement->span.end, line_next(site->source, statement->span.end));
    Span span = {statement->span.start, statement->span.end + line_without_end(rest).len};
    const Node *next = node_next(statement);
    if (next && next->span.start < span.end)
        return;
    Code wrapped = CODE(site, FORM_TRY, code_indented(site, span), code_atom(type), fallback);
    propose_edit(site, (Edit){span, wrapped.text}, PRIOR * fit,
                 str_format(site->arena, "on %.*s here, %.*s", STR_ARGS(type), STR_ARGS(fallback.text)));
}

/* A function that hands its argument back in some case may do so in this one. */
static StandIns results_of(const Site *site) {
    StandIns results = stand_ins_returned(site);
    for (const Node *node = site->function; node < node_end(site->function); node++)
        if (node->kind == NODE_RETURN && site_parameter(site, node_first(node)))
            stand_ins_add(site, &results, code_of(site, node_first(node)), 1);
    return results;
}

void family_narrow_catch(const Site *site) {
    Str type = site_catchable(site);
    const Node *statement = site->statement;
    const Node *assignment = statement->kind == NODE_STATEMENT ? node_first(statement) : NULL;
    const Node *target = node_is(assignment, NODE_ASSIGN) ? node_child(assignment, ROLE_LEFT) : NULL;
    if (type.len == 0 || !code_owns_line(site, statement) || (!target && statement->kind != NODE_RETURN))
        return;

    StandIns values = stand_ins_assigned(site, target);
    for (size_t i = 0; target && i < values.count; i++)
        wrap(site, type, CODE(site, FORM_ASSIGN, code_of(site, target), values.items[i].code), values.items[i].fit);
    bool in_loop = node_within(node_above(statement, NODE_EACH), site->function) ||
                   node_within(node_above(statement, NODE_WHILE), site->function);
    if (!site->function || (in_loop && target))
        return;
    StandIns results = results_of(site);
    for (size_t i = 0; i < results.count; i++)
        wrap(site, type, CODE(site, FORM_RETURN, results.items[i].code), results.items[i].fit);
}
