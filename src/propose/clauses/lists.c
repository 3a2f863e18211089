/* `[H, T]` for `[H|T]`, an item that is lost or kept, and a list where its item should be. */
#include "propose/clauses/families.h"
#include "propose/clauses/patterns.h"

static const double PRIOR_OF_KEEPING_AN_ITEM = 0.04;
static const double PRIOR_OF_A_LIST_OF_ONE = 0.025;
static const double PRIOR_OF_MOVING_AN_ITEM = 0.03;
static const double PRIOR_OF_A_LONGER_PATTERN = 0.008;
static const double PRIOR_OF_REBUILDING = 0.015;
static const double PRIOR_OF_A_ONE_ITEM_BASE = 0.03;
static const double PRIOR_OF_DROPPING_AN_ITEM = 0.02;
static const double PRIOR_OF_A_STRAY_BAR = 0.3;

static Fillers items_for(const ClauseSite *site, const Node *list) {
    Sort *item = sort_item(sort_at(site->clause, list));
    return variables_for(site, (Wanted){.sort = item, .before = SIZE_MAX, .other_than = list->text});
}

static void extend_variable(const ClauseSite *site, const Node *node) {
    Sort *sort = sort_at(site->clause, node);
    double fit = sort_fits_kind(sort, SORT_LIST);
    if (node->role == ROLE_RIGHT && node->parent->kind == NODE_LIST)
        return;
    propose_text(site, node, site_format(site, "[%.*s]", STR_ARGS(node->text)), PRIOR_OF_A_LIST_OF_ONE * fit,
                 "put an item in a list");
    propose_text(site, node, site_format(site, "[_|%.*s]", STR_ARGS(node->text)), PRIOR_OF_A_LONGER_PATTERN * fit,
                 "pass over an item of a list");
    propose_text(site, node, site_format(site, "[%.*s|_]", STR_ARGS(node->text)), PRIOR_OF_A_LONGER_PATTERN * fit,
                 "take the head of a list");
    Fillers items = items_for(site, node);
    for (const Filler *item = items.items; item < items.items + items.count; item++)
        propose_filled(site, node, site_format(site, "[%.*s|%.*s]", STR_ARGS(item->text), STR_ARGS(node->text)), item,
                       PRIOR_OF_KEEPING_AN_ITEM * fit, "keep an item in a list");
}

static void fill_empty_list(const ClauseSite *site, const Node *node) {
    Fillers items = items_for(site, node);
    for (const Filler *item = items.items; item < items.items + items.count; item++)
        propose_filled(site, node, site_format(site, "[%.*s]", STR_ARGS(item->text)), item, PRIOR_OF_KEEPING_AN_ITEM,
                       "use a list of one item");
}

/* `last([], _)` becomes `last([X], X)`, and `p([], [])` becomes `p([X], [X])`. */
static void stop_at_one_item(const ClauseSite *site, const Node *empty, const Nodes *arguments) {
    Str name = fresh_variable(site, str_from("X"));
    Str list = site_format(site, "[%.*s]", STR_ARGS(name));
    for (size_t i = 0; i < arguments->count; i++) {
        const Node *other = arguments->items[i];
        if (other != empty && other->size == 1)
            propose_pair(site, (Edit){empty->span, list}, (Edit){other->span, term_is_empty_list(other) ? list : name},
                         PRIOR_OF_A_ONE_ITEM_BASE, "stop at the last item");
    }
}

static void change_with_other_arguments(const ClauseSite *site, const Node *list, const Nodes *arguments) {
    const Node *tail = node_child(list, ROLE_RIGHT);
    const Node *item = node_first(list);
    for (size_t i = 0; tail && count_children(list) == 2 && i < arguments->count; i++) {
        const Node *other = arguments->items[i];
        double fit = sort_fit(sort_at(site->clause, other), sort_at(site->clause, list));
        if (other->kind == NODE_NAME)
            propose_pair(
                site, (Edit){list->span, tail->text},
                (Edit){other->span, site_format(site, "[%.*s|%.*s]", STR_ARGS(item->text), STR_ARGS(other->text))},
                PRIOR_OF_MOVING_AN_ITEM * fit, "put an item in another list");
        if (other == list || other->kind != NODE_LIST || other->size == 1)
            continue;
        propose_text(site, list, other->text, PRIOR_OF_REBUILDING * fit, "give back the whole list");
        Fillers items = items_for(site, list);
        for (const Filler *own = items.items; own < items.items + items.count; own++)
            propose_filled(site, list,
                           site_format(site, "[%.*s, %.*s", STR_ARGS(own->text), STR_ARGS(str_skip(other->text, 1))),
                           own, PRIOR_OF_REBUILDING * fit, "put an item before the whole list");
    }
}

static void change_long_list(const ClauseSite *site, const Node *list) {
    Nodes items = term_arguments(site->arena, list);
    if (items.count < 3 || last_child(list)->role == ROLE_RIGHT)
        return;
    for (size_t i = 0; i < items.count; i++) {
        Span span = i ? (Span){items.items[i - 1]->span.end, items.items[i]->span.end}
                      : (Span){items.items[0]->span.start, items.items[1]->span.start};
        propose_in_clause(site, &(Edits){&(Edit){span, str_from("")}, 1, 1},
                          PRIOR_OF_DROPPING_AN_ITEM / (double)items.count, "leave out an item of a list");
    }
    const Node *last = last_child(list);
    Sort *sort = sort_at(site->clause, last);
    Fillers more = variables_for(site, (Wanted){.sort = sort, .before = SIZE_MAX});
    Fillers constants = constants_for(site, sort);
    fillers_add(site, &more, &constants, 1);
    for (const Filler *own = more.items; own < more.items + more.count; own++)
        if (!str_contains(list->text, own->text))
            propose_filled(site, last, site_format(site, "%.*s, %.*s", STR_ARGS(last->text), STR_ARGS(own->text)), own,
                           PRIOR_OF_KEEPING_AN_ITEM, "add an item to a list");
}

static void change_list(const ClauseSite *site, const Node *list) {
    patterns_rewrite(site, site->idioms->clauses->list_rewrites, list, 1);
    change_long_list(site, list);
    if (term_is_empty_list(list))
        fill_empty_list(site, list);
    if (list->parent->kind != NODE_CALL)
        return;
    Nodes arguments = term_arguments(site->arena, list->parent);
    change_with_other_arguments(site, list, &arguments);
    if (term_is_empty_list(list) && list->parent == site->clause->head)
        stop_at_one_item(site, list, &arguments);
}

/* Outside a list's brackets a bar makes a term of its own, which is hardly ever meant. */
static bool is_stray_bar(const Node *node) {
    return node->kind == NODE_BINARY && node->role == ROLE_ARGUMENTS && term_is(node, "|", 2);
}

static void mend_bar(const ClauseSite *site, const Node *pair) {
    propose_text(site, pair, site_format(site, "[%.*s]", STR_ARGS(pair->text)), PRIOR_OF_A_STRAY_BAR,
                 "put a head and a tail in brackets");
    propose_text(site, term_functor(pair), str_from(","), PRIOR_OF_A_STRAY_BAR, "part two arguments with a comma");
}

void change_lists(const ClauseSite *site) {
    for (size_t i = 0; i < site->nodes.count; i++) {
        const Node *node = site->nodes.items[i];
        if (node->kind == NODE_LIST)
            change_list(site, node);
        else if (is_stray_bar(node))
            mend_bar(site, node);
        else if (node->kind == NODE_NAME && term_is_data(node) && !is_evaluated(site->idioms, node))
            extend_variable(site, node);
    }
}
