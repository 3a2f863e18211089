/* Arguments in the wrong order, one too many or too few, and a term that should be wrapped or unwrapped. */
#include "propose/clauses/families.h"
#include "propose/clauses/fillers.h"

static const double PRIOR_OF_SWAPPING = 0.1;
static const double PRIOR_OF_ROTATING = 0.01;
static const double PRIOR_OF_THE_WRONG_ARITY = 0.4;
static const double PRIOR_OF_UNWRAPPING = 0.015;
static const double PRIOR_OF_WRAPPING = 0.015;
/* The sorts were told from the faulty program, so those of swapped arguments may look anything. */
static const double LEAST_FIT = 0.25;

static void reorder(const ClauseSite *site, const Nodes *arguments, double share) {
    const Node *const *all = arguments->items;
    double pairs = (double)arguments->count - 1;
    for (size_t i = 0; i < arguments->count; i++) {
        for (size_t j = i + 1; j < arguments->count; j++) {
            if (all[i]->kind == NODE_BLOCK || all[j]->kind == NODE_BLOCK ? all[i]->kind != all[j]->kind
                                                                         : all[j]->role != all[i]->role)
                continue;
            double fit = MAX(sort_fit(sort_at(site->clause, all[i]), sort_at(site->clause, all[j])), LEAST_FIT);
            propose_pair(site, (Edit){all[i]->span, all[j]->text}, (Edit){all[j]->span, all[i]->text},
                         PRIOR_OF_SWAPPING * share * fit / pairs, "swap two arguments");
        }
    }
    for (size_t by = 1; arguments->count == 3 && all[2]->role == all[0]->role && by <= 2; by++) {
        Edits edits = {0};
        for (size_t i = 0; i < arguments->count; i++)
            LIST_PUSH(site->arena, &edits, (Edit){all[i]->span, all[(i + by) % arguments->count]->text});
        propose_in_clause(site, &edits, PRIOR_OF_ROTATING * share, "reorder the arguments");
    }
}

/* Whether the same name is known with this many arguments, and the term's own arity looks like a slip. */
static bool should_have_arity(const ClauseSite *site, const Node *term, size_t arity) {
    const Program *program = site->program;
    Str name = term_functor(term)->text;
    if (term_is_data(term)) {
        const Nodes *values = &sort_at(site->clause, term)->values;
        for (size_t i = 0; i < values->count; i++)
            if (term_is(values->items[i], str_copy(site->arena, name).data, arity))
                return true;
        return false;
    }
    const Predicate *own = program_callee(program, term);
    bool is_known = program_find(program, name, arity, is_in_grammar(term)) || library_find(program, name, arity);
    if (is_goal(term))
        return is_known && !own && !library_find(program, name, term_arity(term));
    return is_known && own && own->clauses.count == 1 && !own->calls;
}

static void drop_one(const ClauseSite *site, const Nodes *arguments) {
    for (size_t i = 0; arguments->count > 1 && i < arguments->count; i++) {
        Span span = i ? (Span){arguments->items[i - 1]->span.end, arguments->items[i]->span.end}
                      : (Span){arguments->items[0]->span.start, arguments->items[1]->span.start};
        propose_in_clause(site, &(Edits){&(Edit){span, str_from("")}, 1, 1},
                          PRIOR_OF_THE_WRONG_ARITY / (double)arguments->count, "drop an argument");
    }
}

static void add_one(const ClauseSite *site, const Nodes *arguments) {
    static const char *const usual[] = {"_", "[]", "0", "1"};
    Fillers fillers = variables_for(site, (Wanted){.before = SIZE_MAX});
    size_t count = COUNT(usual);
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(site->arena, &fillers, (Filler){.text = str_from(usual[i]), .weight = 1 / (double)count});
    for (size_t i = 0; i <= arguments->count; i++) {
        const Node *neighbour = arguments->items[MIN(i, arguments->count - 1)];
        for (const Filler *own = fillers.items; own < fillers.items + fillers.count; own++) {
            Str first = i < arguments->count ? own->text : neighbour->text;
            Str second = i < arguments->count ? neighbour->text : own->text;
            propose_filled(site, neighbour, site_format(site, "%.*s, %.*s", STR_ARGS(first), STR_ARGS(second)), own,
                           PRIOR_OF_THE_WRONG_ARITY / (double)arguments->count, "add an argument");
        }
    }
}

/* As `N` for `s(N)`. */
static void wrap(const ClauseSite *site, const Node *node) {
    const Nodes *values = &sort_at(site->clause, node)->values;
    for (size_t i = 0; i < values->count; i++)
        if (term_arity(values->items[i]) == 1)
            propose_text(
                site, node,
                site_format(site, "%.*s(%.*s)", STR_ARGS(term_functor(values->items[i])->text), STR_ARGS(node->text)),
                PRIOR_OF_WRAPPING, "wrap a term");
}

void change_arguments(const ClauseSite *site) {
    for (size_t i = 0; i < site->nodes.count; i++) {
        const Node *node = site->nodes.items[i];
        bool is_structure = term_is_data(node) && !is_evaluated(site->idioms, node);
        Nodes arguments = term_arguments(site->arena, node);
        if (is_structure)
            wrap(site, node);
        if (node->kind == NODE_LIST)
            reorder(site, &arguments, 1.0 / 2);
        if (node->kind != NODE_CALL || arguments.count == 0)
            continue;
        reorder(site, &arguments, site_is_head(site) || !is_goal(node) ? 1.0 / 2 : 1);
        if (should_have_arity(site, node, arguments.count - 1))
            drop_one(site, &arguments);
        if (should_have_arity(site, node, arguments.count + 1))
            add_one(site, &arguments);
        for (size_t j = 0; is_structure && j < arguments.count; j++)
            propose_text(site, node, arguments.items[j]->text, PRIOR_OF_UNWRAPPING / (double)arguments.count,
                         "unwrap a term");
    }
}
