#include "propose/clauses/fillers.h"

#include <ctype.h>

static const double WEIGHT_OF_A_MARKED_VARIABLE = 0.8;
static const double WEIGHT_OF_A_BLANK = 0.3;
static const double WEIGHT_OF_A_LATER_VARIABLE = 0.04;
static const double WEIGHT_OF_A_DISTANT_NUMBER = 0.3;

static void normalise(Fillers *fillers) {
    double total = 0;
    for (size_t i = 0; i < fillers->count; i++)
        total += fillers->items[i].weight;
    for (size_t i = 0; total > 1 && i < fillers->count; i++)
        fillers->items[i].weight /= total;
}

static double fit_of(Sort *sort, const Wanted *wanted) {
    if (wanted->sort)
        return sort_fit(sort, wanted->sort);
    if (wanted->item) {
        double as_list = sort_fits_kind(sort, SORT_LIST);
        return sort == sort_root(wanted->item) ? 0 : as_list * sort_fit(sort_item(sort), wanted->item);
    }
    return wanted->kind == SORT_UNKNOWN ? 1 : sort_fits_kind(sort, wanted->kind);
}

/* A `_` is named after its position, so that no two get one name. */
static Str name_for_unused(const ClauseSite *site, const Variable *variable) {
    Str name = str_skip(variable->first->text, 1);
    if (name.len && isupper((unsigned char)name.data[0]))
        return fresh_variable(site, name);
    static const char letters[] = "XYZUVW";
    size_t blanks = 0;
    for (const Variable *other = site->clause->variables.items; other < variable; other++)
        blanks += other->first->text.data[0] == '_';
    return fresh_variable(site, (Str){&letters[blanks % (sizeof letters - 1)], 1});
}

Fillers variables_for(const ClauseSite *site, Wanted wanted) {
    const Clause *clause = site->clause;
    Fillers fillers = {0};
    for (const Variable *own = clause->variables.items; own < clause->variables.items + clause->variables.count;
         own++) {
        const Node *first = own->first;
        Filler filler = {.text = first->text, .sort = sort_at(clause, first), .known_from = first->span.end};
        filler.weight =
            fit_of(filler.sort, &wanted) * (first->span.start < wanted.before ? 1 : WEIGHT_OF_A_LATER_VARIABLE);
        if (first->text.data[0] == '_' && own->uses == 1) {
            filler.text = name_for_unused(site, own);
            filler.renamed = first;
            filler.weight *= term_is_anonymous(first) ? WEIGHT_OF_A_BLANK : WEIGHT_OF_A_MARKED_VARIABLE;
        }
        if (filler.weight > 0 && !str_equal(filler.text, wanted.other_than))
            LIST_PUSH(site->arena, &fillers, filler);
    }
    normalise(&fillers);
    return fillers;
}

static void add_once(const ClauseSite *site, Fillers *fillers, Str text, double weight) {
    for (size_t i = 0; i < fillers->count; i++)
        if (str_equal(fillers->items[i].text, text))
            return;
    LIST_PUSH(site->arena, fillers, (Filler){.text = text, .weight = weight});
}

Fillers constants_for(const ClauseSite *site, Sort *sort) {
    Fillers fillers = {0};
    sort = sort_root(sort);
    if (!sort)
        return fillers;
    if (sort->kind == SORT_NUMBER) {
        add_once(site, &fillers, str_from("0"), 3);
        add_once(site, &fillers, str_from("1"), 2);
    }
    if (sort->kind == SORT_LIST)
        add_once(site, &fillers, str_from("[]"), 1);
    for (size_t i = 0; i < sort->values.count; i++)
        if (sort->values.items[i]->kind != NODE_CALL)
            add_once(site, &fillers, sort->values.items[i]->text, 1);
    normalise(&fillers);
    return fillers;
}

static bool is_list_of_variables(const Node *node) {
    if (node->kind != NODE_LIST || count_children(node) < 2)
        return false;
    for (const Node *item = node_first(node); item; item = node_next(item))
        if (item->kind != NODE_NAME || item->role == ROLE_RIGHT || term_is_anonymous(item))
            return false;
    return true;
}

Fillers lists_for(const ClauseSite *site) {
    Fillers fillers = {0};
    for (const Node *node = site->clause->node; node < node_end(site->clause->node); node++)
        if (is_list_of_variables(node))
            add_once(site, &fillers, node->text, 1);
    normalise(&fillers);
    return fillers;
}

Fillers numbers_for(const ClauseSite *site) {
    Fillers fillers = {0};
    const Predicate *predicate = site->clause->predicate;
    for (size_t i = 0; predicate && i < predicate->clauses.count; i++) {
        const Clause *clause = predicate->clauses.items[i];
        for (const Node *node = clause->node; clause->body && node < node_end(clause->node); node++)
            if (node->kind == NODE_NUMBER)
                add_once(site, &fillers, node->text, 1);
    }
    add_once(site, &fillers, str_from("0"), 1);
    add_once(site, &fillers, str_from("1"), WEIGHT_OF_A_DISTANT_NUMBER);
    add_once(site, &fillers, str_from("2"), WEIGHT_OF_A_DISTANT_NUMBER);
    for (size_t i = 0; i < site->program->numbers.count; i++)
        add_once(site, &fillers, site->program->numbers.items[i]->text, WEIGHT_OF_A_DISTANT_NUMBER / 2);
    normalise(&fillers);
    return fillers;
}

void fillers_add(const ClauseSite *site, Fillers *fillers, const Fillers *more, double share) {
    for (size_t i = 0; i < more->count; i++) {
        Filler filler = more->items[i];
        filler.weight *= share;
        LIST_PUSH(site->arena, fillers, filler);
    }
}

void filler_rename(const ClauseSite *site, const Filler *filler, Edits *edits) {
    for (size_t i = 0; filler->renamed && i < edits->count; i++)
        if (edits->items[i].span.start == filler->renamed->span.start && str_equal(edits->items[i].text, filler->text))
            return;
    if (filler->renamed)
        LIST_PUSH(site->arena, edits, (Edit){filler->renamed->span, filler->text});
}

void propose_filled(const ClauseSite *site, const Node *node, Str text, const Filler *filler, double prior,
                    const char *summary) {
    if (!site_may_want(site, prior * filler->weight) || filler->renamed == node || str_equal(node->text, text))
        return;
    Edits edits = {0};
    LIST_PUSH(site->arena, &edits, (Edit){node->span, text});
    filler_rename(site, filler, &edits);
    propose_in_clause(site, &edits, prior * filler->weight, summary);
}
