/* Another predicate of the same arity, a misspelt name, and a library's predicate that is not quite the one. */
#include "base/near.h"
#include "propose/clauses/families.h"
#include "propose/clauses/patterns.h"

#include <string.h>

static const double PRIOR_OF_ANOTHER = 0.12;
static const double PRIOR_OF_A_MISSPELLING = 0.7;
static const double PRIOR_OF_KIN = 0.12;
static const double PRIOR_OF_A_CONSTRUCTOR = 0.06;
static const double PRIOR_OF_QUANTIFYING = 0.15;
static const double GAIN_OF_THE_UNCALLED = 2;
static const double SHARE_OF_HEADS = 0.1;

static void use_kin(const ClauseSite *site, const Node *functor) {
    for (const char *const *group = site->idioms->kin; *group; group++) {
        StrList names = {0};
        bool is_member = false;
        for (Str rest = str_from(*group); rest.len;) {
            LIST_PUSH(site->arena, &names, str_cut(&rest, ','));
            is_member = is_member || str_equal(names.items[names.count - 1], functor->text);
        }
        for (size_t i = 0; is_member && i < names.count; i++)
            propose_everywhere(site, functor, names.items[i], PRIOR_OF_KIN / (double)MAX(names.count - 1, i + 1),
                               "use a related name");
    }
}

static double fit_of(const ClauseSite *site, const Node *term, const Predicate *other) {
    const Clause *model = other->clauses.items[0];
    Nodes own = term_arguments(site->arena, term);
    Nodes theirs = term_arguments(site->arena, model->head);
    double fit = other->calls ? 1 : GAIN_OF_THE_UNCALLED;
    for (size_t i = 0; i < own.count; i++)
        fit *= sort_fit(sort_at(site->clause, own.items[i]), sort_at(model, theirs.items[i]));
    return fit;
}

static bool looks_like_a_slip(const ClauseSite *site, const Node *term, const Predicate *own) {
    if (is_goal(term))
        return !own && !library_find(site->program, term_functor(term)->text, term_arity(term));
    return own && own->clauses.count == 1 && !own->calls;
}

static bool is_alternative(const Node *term, const Predicate *own, const Predicate *other) {
    return other != own && other->arity == term_arity(term) && other->is_grammar == is_in_grammar(term);
}

static void use_other_predicates(const ClauseSite *site, const Node *term) {
    const Program *program = site->program;
    const Node *functor = term_functor(term);
    const Predicate *own = program_callee(program, term);
    bool is_slip = looks_like_a_slip(site, term, own);
    double total = 0;
    for (size_t i = 0; i < program->predicates.count; i++)
        if (is_alternative(term, own, program->predicates.items[i]))
            total += fit_of(site, term, program->predicates.items[i]);
    for (size_t i = 0; i < program->predicates.count; i++) {
        const Predicate *other = program->predicates.items[i];
        if (!is_alternative(term, own, other))
            continue;
        double prior = PRIOR_OF_ANOTHER * fit_of(site, term, other) / MAX(total, is_slip ? total : 1);
        if (is_slip && near_distance(functor->text, other->name) >= 0)
            propose_everywhere(site, functor, other->name, PRIOR_OF_A_MISSPELLING, "mend a misspelt name");
        else if (is_goal(term))
            propose_text(site, functor, other->name, prior, "call another predicate");
        else if (!site->copy && (is_slip || (own && own->clauses.count > 1)))
            propose_text(site, functor, other->name, prior * SHARE_OF_HEADS, "make the clause another predicate's");
    }
    for (const Signature *row = site->idioms->clauses->library; is_slip && is_goal(term) && row->name; row++)
        if (strlen(row->arguments) == term_arity(term) && near_distance(functor->text, str_from(row->name)) >= 0)
            propose_everywhere(site, functor, str_from(row->name), PRIOR_OF_A_MISSPELLING, "mend a misspelt name");
}

/* The head is of a predicate that nothing calls, and a goal calls one that nothing defines. */
static void name_as_called(const ClauseSite *site, const Node *head) {
    const Clauses *all = &site->program->clauses;
    const Node *functor = term_functor(head);
    for (size_t i = 0; i < all->count && !site->clause->predicate->calls && !site->copy; i++)
        for (const Node *goal = all->items[i]->node; goal < node_end(all->items[i]->node); goal++)
            if (is_simple_goal(goal) && term_arity(goal) == term_arity(head) &&
                near_distance(functor->text, term_functor(goal)->text) >= 0 && !program_callee(site->program, goal))
                propose_text(site, functor, term_functor(goal)->text, PRIOR_OF_A_MISSPELLING / 2,
                             "mend a misspelt name");
}

static void use_other_constructors(const ClauseSite *site, const Node *term) {
    const Nodes *values = &sort_at(site->clause, term)->values;
    for (size_t i = 0; i < values->count; i++)
        if (values->items[i]->kind == NODE_CALL && term_arity(values->items[i]) == term_arity(term))
            propose_everywhere(site, term_functor(term), term_functor(values->items[i])->text,
                               PRIOR_OF_A_CONSTRUCTOR / (double)MAX(values->count - 1, 1), "change the name of a term");
}

/* A closure, as maplist/3 takes. */
static void use_other_closures(const ClauseSite *site, const Node *term) {
    const Program *program = site->program;
    const Node *functor = term_functor(term);
    for (size_t i = 0; i < program->predicates.count; i++) {
        const Predicate *own = program->predicates.items[i];
        for (size_t j = 0; str_equal(own->name, functor->text) && j < program->predicates.count; j++)
            if (program->predicates.items[j]->arity == own->arity)
                propose_text(site, functor, program->predicates.items[j]->name, PRIOR_OF_ANOTHER / 4,
                             "call another predicate");
    }
}

/* bagof/3 and setof/3 give an answer for each value of a variable that is not bound by `^`. */
static void quantify(const ClauseSite *site, const Node *call) {
    const Node *goal = node_next(node_child(call, ROLE_ARGUMENTS));
    if (goal->kind == NODE_BINARY)
        propose_text(site, goal, last_child(goal)->text, PRIOR_OF_QUANTIFYING / 4, "give an answer for each value");
    Buf names = {.arena = site->arena};
    Edits edits = {0};
    Fillers all = variables_for(site, (Wanted){.before = SIZE_MAX});
    for (const Filler *own = all.items; own < all.items + all.count; own++) {
        if (own->known_from <= goal->span.start || own->known_from > goal->span.end)
            continue;
        buf_format(&names, "%.*s^", STR_ARGS(own->text));
        filler_rename(site, own, &edits);
    }
    LIST_PUSH(site->arena, &edits, (Edit){{goal->span.start, goal->span.start}, buf_str(&names)});
    if (names.len)
        propose_in_clause(site, &edits, PRIOR_OF_QUANTIFYING, "collect over all values of a variable");
}

void change_predicates(const ClauseSite *site) {
    for (size_t i = 0; i < site->nodes.count; i++) {
        const Node *node = site->nodes.items[i];
        bool is_head = node == site->clause->head;
        if ((node->kind != NODE_CALL && node->kind != NODE_ATOM) || is_cut(node) ||
            !(is_head || is_goal(node) || term_is_data(node)))
            continue;
        if (!is_head)
            use_kin(site, term_functor(node));
        if (is_head || is_goal(node))
            use_other_predicates(site, node);
        else if (node->kind == NODE_CALL)
            use_other_constructors(site, node);
        if (is_head)
            name_as_called(site, node);
        if (term_is_data(node) && is_goal(node->parent))
            use_other_closures(site, node);
    }
    if (!is_simple_goal(site->unit))
        return;
    patterns_rewrite(site, site->idioms->clauses->goal_rewrites, site->unit, 1);
    if (term_is(site->unit, "bagof", 3) || term_is(site->unit, "setof", 3))
        quantify(site, site->unit);
}
