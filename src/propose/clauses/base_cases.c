/* A missing base case: a fact whose arguments are empty, zero, open, or the same as another. */
#include "propose/clauses/families.h"

#include <string.h>

enum { MOST_ARITY = 6, MOST_SHAPES = 14, MOST_HEADS = 4000 };

static const double PRIOR_WITH_NO_BASE = 0.8;
static const double PRIOR_WITH_A_BASE = 0.12;
static const double PRIOR_WITHOUT_RECURSION = 0.03;
static const double GOES_LAST = 0.3;
static const double WITH_A_CUT = 0.25;
static const double WITH_NO_PATTERN = 0.15;
static const double LEAST_WEIGHT = 1e-4;

/* An argument. X stands for an item and L for a whole argument or a tail; each must occur twice or not at all. */
typedef struct {
    Str text;
    double weight;
    Sort *item, *whole; /* the sorts of its X and its L, if it has them */
} Shape;
typedef LIST(Shape) Shapes;

typedef struct {
    Str text;
    double weight;
} Head;

typedef struct {
    const ClauseSite *site;
    const Predicate *predicate;
    Shapes choices[MOST_ARITY];
    const Shape *chosen[MOST_ARITY];
    LIST(Head) heads;
} Search;

static void add(const ClauseSite *site, Shapes *shapes, const char *text, double weight, Sort *item, Sort *whole) {
    if (shapes->count < MOST_SHAPES)
        LIST_PUSH(site->arena, shapes, (Shape){str_from(text), weight, item, whole});
}

static bool is_taken_apart(const ClauseSite *site, size_t position) {
    const Predicate *predicate = site->clause->predicate;
    for (size_t i = 0; i < predicate->clauses.count; i++)
        if (term_arguments(site->arena, predicate->clauses.items[i]->head).items[position]->size > 1)
            return true;
    return false;
}

static void add_constructor(const ClauseSite *site, Shapes *shapes, const Node *value, double weight) {
    const Clause *owner = program_clause_at(site->program, value);
    Nodes parts = term_arguments(site->arena, value);
    for (size_t named = 0; named <= parts.count; named++) {
        Buf text = {.arena = site->arena};
        buf_add(&text, term_functor(value)->text);
        for (size_t i = 0; i < parts.count; i++)
            buf_format(&text, "%s%s", i ? ", " : "(", i == named ? "X" : "_");
        buf_add_char(&text, ')');
        Sort *item = named < parts.count ? sort_at(owner, parts.items[named]) : NULL;
        add(site, shapes, buf_str(&text).data, weight, item, NULL);
    }
}

static Shapes shapes_at(const ClauseSite *site, const Node *argument, size_t position) {
    Sort *sort = sort_at(site->clause, argument);
    bool is_pattern = is_taken_apart(site, position);
    double list = sort_fits_kind(sort, SORT_LIST);
    double number = sort_fits_kind(sort, SORT_NUMBER);
    Sort *item = sort_item(sort) ? sort_item(sort) : sort;
    Shapes shapes = {0};
    add(site, &shapes, "_", is_pattern ? 0.2 : 0.7, NULL, NULL);
    add(site, &shapes, "L", is_pattern ? 0.5 : 0.7, NULL, sort);
    add(site, &shapes, "X", 0.6, sort, NULL);
    add(site, &shapes, "[]", list * list, NULL, NULL);
    add(site, &shapes, "0", number * number, NULL, NULL);
    add(site, &shapes, "1", number * number * 0.4, NULL, NULL);
    if (sort->kind == SORT_LIST || sort->kind == SORT_MIXED) {
        add(site, &shapes, "[X]", 0.35, item, NULL);
        add(site, &shapes, "[_]", 0.15, NULL, NULL);
        add(site, &shapes, "[X|_]", 0.25, item, NULL);
        add(site, &shapes, "[X|L]", 0.25, item, sort);
        add(site, &shapes, "[_|L]", 0.08, NULL, sort);
    }
    for (size_t i = 0; sort->kind != SORT_LIST && i < sort->values.count; i++) {
        const Node *value = sort->values.items[i];
        double weight = (value->kind == NODE_NUMBER ? 0.1 : 1) / (double)MAX(sort->values.count - 1, 1);
        if (value->kind == NODE_CALL)
            add_constructor(site, &shapes, value, weight / 4);
        else if (!str_is(value->text, "0") && !str_is(value->text, "1") && value->kind != NODE_LIST)
            add(site, &shapes, str_copy(site->arena, value->text).data, weight, NULL, NULL);
    }
    return shapes;
}

/* How well the occurrences of X, or of L, go together. */
static double agreement(const Search *search, bool of_items) {
    Sort *first = NULL;
    size_t uses = 0;
    double fit = 1;
    for (size_t i = 0; i < search->predicate->arity; i++) {
        Sort *own = of_items ? search->chosen[i]->item : search->chosen[i]->whole;
        if (own && uses++)
            fit *= sort_fit(first, own) / (double)(uses - 1);
        first = first ? first : own;
    }
    return uses == 1 ? 0 : fit;
}

static void finish_head(Search *search, double weight) {
    const ClauseSite *site = search->site;
    Buf text = {.arena = site->arena};
    bool has_pattern = search->predicate->arity == 0;
    buf_add(&text, search->predicate->name);
    for (size_t i = 0; i < search->predicate->arity; i++) {
        Str own = search->chosen[i]->text;
        buf_format(&text, "%s%.*s", i ? ", " : "(", STR_ARGS(own));
        has_pattern = has_pattern || own.len > 1 || !strchr("_XL", own.data[0]);
    }
    buf_add_text(&text, search->predicate->arity ? ")" : "");
    weight *= agreement(search, true) * agreement(search, false) * (has_pattern ? 1 : WITH_NO_PATTERN);
    if (weight > LEAST_WEIGHT && search->heads.count < MOST_HEADS)
        LIST_PUSH(site->arena, &search->heads, (Head){buf_str(&text), weight});
}

static void choose(Search *search, size_t position, double weight) {
    if (position == search->predicate->arity) {
        finish_head(search, weight);
        return;
    }
    const Shapes *choices = &search->choices[position];
    for (const Shape *shape = choices->items; shape < choices->items + choices->count; shape++) {
        search->chosen[position] = shape;
        if (weight * shape->weight > LEAST_WEIGHT)
            choose(search, position + 1, weight * shape->weight);
    }
}

static double prior_of_any(const ClauseSite *site) {
    const Predicate *predicate = site->clause->predicate;
    size_t recursive = 0;
    for (size_t i = 0; i < predicate->clauses.count; i++)
        recursive += clause_is_recursive(site->program, predicate->clauses.items[i]);
    if (recursive == 0)
        return PRIOR_WITHOUT_RECURSION;
    return recursive == predicate->clauses.count ? PRIOR_WITH_NO_BASE : PRIOR_WITH_A_BASE;
}

static void propose_head(const ClauseSite *site, Str head, double prior) {
    static const char *const summary = "add a base case";
    const Predicate *predicate = site->clause->predicate;
    const Clause *last = predicate->clauses.items[predicate->clauses.count - 1];
    const char *plain = predicate->is_grammar ? " --> []." : has_operator(site->clause->node, "=>") ? " => true." : ".";
    Str fact = site_format(site, "%.*s%s", STR_ARGS(head), plain);
    Str committed = site_format(site, "%.*s %s !.", STR_ARGS(head), predicate->is_grammar ? "-->" : ":-");
    propose_clause(site, site->clause, false, fact, prior, summary);
    propose_clause(site, last, true, fact, predicate->is_grammar ? prior : prior * GOES_LAST, summary);
    propose_clause(site, site->clause, false, committed, prior * WITH_A_CUT, summary);
}

void add_base_cases(const ClauseSite *site) {
    const Predicate *predicate = site->clause->predicate;
    if (!site_is_head(site) || !predicate || site->clause->position > 0 || predicate->arity > MOST_ARITY)
        return;
    Search search = {.site = site, .predicate = predicate};
    Nodes arguments = term_arguments(site->arena, site->clause->head);
    for (size_t i = 0; i < arguments.count; i++)
        search.choices[i] = shapes_at(site, arguments.items[i], i);
    choose(&search, 0, 1);
    double total = 0;
    for (size_t i = 0; i < search.heads.count; i++)
        total += search.heads.items[i].weight;
    double prior = prior_of_any(site);
    for (const Head *head = search.heads.items; head < search.heads.items + search.heads.count; head++)
        if (site_may_want(site, prior * head->weight / total))
            propose_head(site, head->text, prior * head->weight / total);
}
