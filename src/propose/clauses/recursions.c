/* A missing recursive clause: one that goes on down a list, into a tree, or along a relation. */
#include "propose/clauses/families.h"
#include "propose/clauses/placing.h"

enum { MOST_ARITY = 5 };

static const double PRIOR_WITH_NO_RECURSION = 0.3;
static const double PRIOR_WITH_A_RECURSION = 0.06;
static const double PRIOR_OF_A_CLOSURE = 0.05;
static const double WITH_A_GUARD = 0.7;
static const double GOES_FIRST = 0.15;

/* What an argument does while the list [H|T] is taken apart. `@` is a variable of its own. */
typedef struct {
    SortKind kind;
    const char *in_head, *in_call, *before, *after;
    double weight;
} Part;

static const Part parts[] = {
    {SORT_UNKNOWN, "@", "@", NULL, NULL, 1},
    {SORT_LIST, "[H|@]", "@", NULL, NULL, 0.7},
    {SORT_LIST, "@", "[H|@]", NULL, NULL, 0.2},
    {SORT_LIST, "[_|@]", "@", NULL, NULL, 0.05},
    {SORT_NUMBER, "@", "@1", NULL, "@ is @1 + 1", 0.3},
    {SORT_NUMBER, "@", "@1", NULL, "@ is @1 + H", 0.15},
    {SORT_NUMBER, "@", "@1", "@1 is @ + 1", NULL, 0.1},
    {SORT_NUMBER, "@", "@1", "@1 is @ + H", NULL, 0.1},
    {SORT_NUMBER, "@", "@1", "@ > 0, @1 is @ - 1", NULL, 0.2},
    {SORT_NUMBER, "@", "@1", "@ > 1, @1 is @ - 1", NULL, 0.1},
};
static const Part driver = {SORT_LIST, "[H|T]", "T", NULL, NULL, 1};
static const char *const names[MOST_ARITY] = {"A", "B", "C", "D", "E"};

typedef struct {
    const ClauseSite *site;
    Nodes arguments;
    const Part *chosen[MOST_ARITY];
    size_t list;
} Scheme;

static Str named(const ClauseSite *site, const char *text, size_t position) {
    return str_replace_all(site->arena, str_from(text), str_from("@"), str_from(names[position]));
}

static Str term_of(const Scheme *scheme, bool is_head) {
    const ClauseSite *site = scheme->site;
    Buf text = {.arena = site->arena};
    buf_add(&text, site->clause->predicate->name);
    for (size_t i = 0; i < scheme->arguments.count; i++) {
        const Part *part = scheme->chosen[i];
        buf_format(&text, "%s%.*s", i ? ", " : "(", STR_ARGS(named(site, is_head ? part->in_head : part->in_call, i)));
    }
    buf_add_char(&text, ')');
    return buf_str(&text);
}

static void propose_rule(const ClauseSite *site, Str head, const StrList *goals, double prior) {
    static const char *const summary = "add a recursive clause";
    Buf rule = {.arena = site->arena};
    buf_format(&rule, "%.*s :-", STR_ARGS(head));
    for (size_t i = 0; i < goals->count; i++)
        buf_format(&rule, "%.*s%.*s%c", STR_ARGS(rule_indent(site)), STR_ARGS(goals->items[i]),
                   i + 1 < goals->count ? ',' : '.');
    Spans singletons = singletons_in(site->arena, buf_str(&rule));
    Edits blanks = {0};
    for (size_t i = 0; i < singletons.count; i++)
        LIST_PUSH(site->arena, &blanks, (Edit){singletons.items[i], str_from("_")});
    Str text = edits_apply(site->arena, buf_str(&rule), &blanks);
    const Predicate *predicate = site->clause->predicate;
    propose_clause(site, predicate->clauses.items[predicate->clauses.count - 1], true, text, prior, summary);
    propose_clause(site, site->clause, false, text, prior * GOES_FIRST, summary);
}

static void propose_scheme(const Scheme *scheme, const char *guard, size_t guarded, double prior) {
    const ClauseSite *site = scheme->site;
    StrList goals = {0};
    if (guard)
        LIST_PUSH(site->arena, &goals, named(site, guard, guarded));
    for (size_t i = 0; i < scheme->arguments.count; i++)
        if (scheme->chosen[i]->before)
            LIST_PUSH(site->arena, &goals, named(site, scheme->chosen[i]->before, i));
    LIST_PUSH(site->arena, &goals, term_of(scheme, false));
    for (size_t i = 0; i < scheme->arguments.count; i++)
        if (scheme->chosen[i]->after)
            LIST_PUSH(site->arena, &goals, named(site, scheme->chosen[i]->after, i));
    propose_rule(site, term_of(scheme, true), &goals, prior);
}

static void choose(Scheme *scheme, size_t position, double prior) {
    const ClauseSite *site = scheme->site;
    if (!site_may_want(site, prior))
        return;
    if (position == scheme->arguments.count) {
        Sort *item = sort_item(sort_at(site->clause, scheme->arguments.items[scheme->list]));
        propose_scheme(scheme, NULL, 0, prior);
        for (size_t i = 0; i < scheme->arguments.count; i++)
            if (scheme->chosen[i] == &parts[0])
                propose_scheme(scheme, "@ \\= H", i,
                               prior * WITH_A_GUARD *
                                   sort_fit(item, sort_at(site->clause, scheme->arguments.items[i])));
        return;
    }
    if (position == scheme->list) {
        scheme->chosen[position] = &driver;
        choose(scheme, position + 1, prior);
        return;
    }
    Sort *sort = sort_at(site->clause, scheme->arguments.items[position]);
    for (const Part *part = parts; part < parts + COUNT(parts); part++) {
        scheme->chosen[position] = part;
        choose(scheme, position + 1,
               prior * part->weight * (part->kind == SORT_UNKNOWN ? 1 : sort_fits_kind(sort, part->kind)));
    }
}

/* From `p(X, Y) :- q(X, Y)` comes `p(X, Y) :- q(X, Z), p(Z, Y)`. */
static void add_closure(const ClauseSite *site, const Nodes *arguments) {
    const Node *step = node_first(site->clause->body);
    if (arguments->count != 2 || !node_is(step, NODE_CALL) || node_next(step))
        return;
    Str from = arguments->items[0]->text;
    Str to = arguments->items[1]->text;
    Str via = fresh_variable(site, str_from("Next"));
    Edits edits = {0};
    for (const Node *node = step; node < node_end(step); node++)
        if (node->kind == NODE_NAME && str_equal(node->text, to))
            LIST_PUSH(site->arena, &edits,
                      (Edit){{node->span.start - step->span.start, node->span.end - step->span.start}, via});
    Str goals[] = {
        edits_apply(site->arena, step->text, &edits),
        site_format(site, "%.*s(%.*s, %.*s)", STR_ARGS(site->clause->predicate->name), STR_ARGS(via), STR_ARGS(to))};
    if (edits.count && term_mentions(step, from))
        propose_rule(site, site->clause->head->text, &(StrList){goals, 2, 2}, PRIOR_OF_A_CLOSURE);
}

/* `p(t(Part, _), B) :- p(Part, B)`, for one part of a constructor. */
static void descend(const ClauseSite *site, size_t position, const Node *constructor, size_t part, double prior) {
    Buf pattern = {.arena = site->arena};
    buf_add(&pattern, term_functor(constructor)->text);
    for (size_t i = 0; i < term_arity(constructor); i++)
        buf_format(&pattern, "%s%s", i ? ", " : "(", i == part ? "Part" : "_");
    buf_add_char(&pattern, ')');
    Part descent = {SORT_SYMBOL, buf_str(&pattern).data, "Part", NULL, NULL, 1};
    Scheme scheme = {.site = site, .arguments = term_arguments(site->arena, site->clause->head)};
    for (size_t i = 0; i < scheme.arguments.count; i++)
        scheme.chosen[i] = i == position ? &descent : &parts[0];
    propose_scheme(&scheme, NULL, 0, prior);
}

static void add_descents(const ClauseSite *site, size_t position, const Node *argument, double prior) {
    Sort *sort = sort_at(site->clause, argument);
    for (size_t i = 0; i < sort->values.count; i++) {
        const Node *value = sort->values.items[i];
        const Clause *owner = program_clause_at(site->program, value);
        Nodes members = value->kind == NODE_CALL ? term_arguments(site->arena, value) : (Nodes){0};
        for (size_t j = 0; j < members.count; j++)
            descend(site, position, value, j,
                    prior * sort_fit(sort, sort_at(owner, members.items[j])) / (double)members.count);
    }
}

void add_recursions(const ClauseSite *site) {
    const Predicate *predicate = site->clause->predicate;
    if (!site_is_head(site) || !predicate || predicate->is_grammar || predicate->arity > MOST_ARITY)
        return;
    Scheme scheme = {.site = site, .arguments = term_arguments(site->arena, site->clause->head)};
    add_closure(site, &scheme.arguments);
    bool has_recursion = false;
    for (size_t i = 0; i < predicate->clauses.count; i++)
        has_recursion = has_recursion || clause_is_recursive(site->program, predicate->clauses.items[i]);
    double prior = has_recursion ? PRIOR_WITH_A_RECURSION : PRIOR_WITH_NO_RECURSION;
    for (scheme.list = 0; scheme.list < scheme.arguments.count; scheme.list++) {
        const Node *argument = scheme.arguments.items[scheme.list];
        if (argument->kind == NODE_LIST)
            choose(&scheme, 0, prior);
        else if (argument->kind == NODE_CALL)
            add_descents(site, scheme.list, argument, prior);
    }
}
