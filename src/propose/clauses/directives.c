/* A missing `dynamic` or `table`, a predicate that its module does not export, and an operator of the wrong type. Each
 * takes a fresh process to try, so they are proposed only where the program calls for them. */
#include "propose/clauses/families.h"
#include "source/lines.h"

static const double PRIOR_OF_DYNAMIC = 0.4;
static const double PRIOR_OF_TABLING = 0.004;
static const double PRIOR_OF_AN_EXPORT = 0.3;
static const double PRIOR_OF_AN_OPERATOR = 0.02;

static const Node *next_directive(const Node *node, const char *name) {
    for (; node; node = node_next(node)) {
        const Node *functor = node->kind == NODE_DECLARATION ? term_functor(node_first(node)) : NULL;
        if (functor && str_is(functor->text, name))
            return node;
    }
    return NULL;
}

static bool is_declared(const SourceFile *source, const char *directive, Str name) {
    for (const Node *node = next_directive(node_first(source->root), directive); node;
         node = next_directive(node_next(node), directive))
        if (str_contains(node->text, name))
            return true;
    return false;
}

static void declare(const ClauseSite *site, const char *directive, const Node *term, double prior) {
    Str name = term_functor(term)->text;
    const Predicate *predicate = program_find(site->program, name, term_arity(term), is_in_grammar(term));
    const Clause *first = predicate ? predicate->clauses.items[0] : site->clause->predicate->clauses.items[0];
    if (first->source != site->clause->source || is_declared(first->source, directive, name))
        return;
    size_t at = line_start(site->text, first->node->span.start);
    at = MAX(at, site->text.len - text_without_bom(site->text).len);
    Edit edit = {{at, at},
                 site_format(site, ":- %s %.*s%s%zu.%s", directive, STR_ARGS(name), is_in_grammar(term) ? "//" : "/",
                             term_arity(term), line_end_near(site->text, at))};
    propose_in_file(site, &(Edits){&edit, 1, 1}, prior, "add a declaration");
}

static bool changes_the_database(const Node *goal) {
    static const char *const names[] = {"assert", "asserta", "assertz", "retract", "retractall"};
    for (size_t i = 0; i < COUNT(names); i++)
        if (term_is(goal, names[i], 1))
            return term_functor(last_child(goal)) != NULL;
    return false;
}

static bool is_ever_asserted(const Program *program, const Node *goal) {
    for (size_t i = 0; i < program->clauses.count; i++) {
        const Node *clause = program->clauses.items[i]->node;
        for (const Node *node = clause; node < node_end(clause); node++)
            if (is_goal(node) && changes_the_database(node) && term_arity(last_child(node)) == term_arity(goal) &&
                str_equal(term_functor(last_child(node))->text, term_functor(goal)->text))
                return true;
    }
    return false;
}

static void export_callee(const ClauseSite *site, const Predicate *callee) {
    ClauseSite theirs = *site;
    theirs.clause = callee->clauses.items[0];
    theirs.text = theirs.clause->source->text;
    const Node *module = next_directive(node_first(theirs.clause->source->root), "module");
    const Node *exports = module ? last_child(node_first(module)) : NULL;
    Str indicator =
        site_format(site, "%.*s%s%zu", STR_ARGS(callee->name), callee->is_grammar ? "//" : "/", callee->arity);
    if (!exports || exports->kind != NODE_LIST || exports->size == 1 || str_contains(exports->text, indicator))
        return;
    const Node *place = last_child(exports);
    Edit edit = {{place->span.end, place->span.end}, site_format(site, ", %.*s", STR_ARGS(indicator))};
    for (const Node *item = node_first(exports); item; item = node_next(item))
        if (item->kind == NODE_BINARY && str_equal(node_first(item)->text, callee->name) &&
            !program_find(site->program, callee->name, (size_t)(last_child(item)->text.data[0] - '0'),
                          callee->is_grammar))
            edit = (Edit){item->span, indicator};
    propose_in_file(&theirs, &(Edits){&edit, 1, 1}, PRIOR_OF_AN_EXPORT, "export a predicate");
}

static void change_associativity(const ClauseSite *site, const Node *term) {
    static const char *const types[] = {"xfy", "yfx"};
    const Node *root = site->clause->source->root;
    for (const Node *node = root; node < node_end(root); node++) {
        if (!term_is(node, "op", 3) || !str_contains(last_child(node)->text, term_functor(term)->text))
            continue;
        const Node *type = previous_sibling(last_child(node));
        for (size_t i = 0; i < COUNT(types); i++)
            propose_in_file(site, &(Edits){&(Edit){type->span, str_from(types[i])}, 1, 1}, PRIOR_OF_AN_OPERATOR,
                            "change how an operator groups");
    }
}

void change_directives(const ClauseSite *site) {
    const Node *unit = site->unit;
    for (size_t i = 0; i < site->nodes.count; i++)
        if (site->nodes.items[i]->kind == NODE_BINARY && !operator_of(site->idioms, site->nodes.items[i]))
            change_associativity(site, site->nodes.items[i]);
    if (!is_simple_goal(unit) || !site->clause->predicate)
        return;
    const Predicate *callee = program_callee(site->program, unit);
    if (changes_the_database(unit))
        declare(site, "dynamic", last_child(unit), PRIOR_OF_DYNAMIC);
    else if (!callee && is_ever_asserted(site->program, unit))
        declare(site, "dynamic", unit, PRIOR_OF_DYNAMIC);
    if (callee == site->clause->predicate && !str_contains(site->clause->head->text, str_from("[")))
        declare(site, "table", unit, PRIOR_OF_TABLING);
    if (callee && callee->clauses.items[0]->source != site->clause->source)
        export_callee(site, callee);
}
