#include "propose/clauses/program.h"

enum { MOST_VALUES = 40 };

static const double FIT_OF_ONE_KIND = 0.5;
static const double FIT_OF_SYMBOLS = 0.2;
static const double FIT_OF_THE_UNKNOWN = 0.35;
static const double FIT_OF_A_CLASH = 0.02;

typedef struct {
    Program *program;
    Clause *clause;
} Inference;

Sort *sort_root(Sort *sort) {
    Sort *root = sort;
    while (root && root->merged)
        root = root->merged;
    if (sort != root)
        sort->merged = root;
    return root;
}

Sort *sort_item(Sort *list) {
    return list ? sort_root(sort_root(list)->item) : NULL;
}

static bool is_known(const Sort *sort) {
    return sort && sort->kind != SORT_UNKNOWN && sort->kind != SORT_MIXED;
}

double sort_fit(Sort *a, Sort *b) {
    a = sort_root(a);
    b = sort_root(b);
    if (a && a == b)
        return 1;
    if (!is_known(a) || !is_known(b)) {
        bool holds_the_other = a && b && (sort_item(a) == b || sort_item(b) == a);
        return holds_the_other ? FIT_OF_A_CLASH : FIT_OF_THE_UNKNOWN;
    }
    if (a->kind != b->kind)
        return FIT_OF_A_CLASH;
    return a->kind == SORT_SYMBOL ? FIT_OF_SYMBOLS : FIT_OF_ONE_KIND;
}

double sort_fits_kind(Sort *sort, SortKind kind) {
    sort = sort_root(sort);
    if (!is_known(sort))
        return FIT_OF_THE_UNKNOWN;
    return sort->kind == kind ? 1 : FIT_OF_A_CLASH;
}

static Sort *fresh(const Inference *inference, SortKind kind) {
    Sort *sort = ARENA_NEW(inference->program->arena, Sort, 1);
    sort->kind = kind;
    return sort;
}

static void merge(Sort *a, Sort *b) {
    a = sort_root(a);
    b = sort_root(b);
    if (a == b)
        return;
    b->merged = a;
    if (a->kind == SORT_UNKNOWN)
        a->kind = b->kind;
    else if (b->kind != SORT_UNKNOWN && b->kind != a->kind)
        a->kind = SORT_MIXED;
    if (a->item && b->item)
        merge(a->item, b->item);
    else if (b->item)
        a->item = b->item;
}

static Sort *list_of(const Inference *inference, Sort *item) {
    Sort *list = fresh(inference, SORT_LIST);
    list->item = item;
    return list;
}

static Sort *of(const Inference *inference, const Node *node) {
    return inference->clause->sorts[node - inference->clause->node];
}

/* An argument of a predicate or of a constructor is of one sort throughout the program. */
static void merge_with_slots(const Inference *inference, const Node *term, const Nodes *arguments) {
    Program *program = inference->program;
    for (size_t i = 0; i < arguments->count; i++) {
        const char *key =
            str_format(program->arena, "%.*s/%zu %zu", STR_ARGS(term_functor(term)->text), arguments->count, i);
        void **slot = map_slot(program->arena, &program->slots, str_from(key));
        if (!*slot)
            *slot = fresh(inference, SORT_UNKNOWN);
        merge(*slot, of(inference, arguments->items[i]));
    }
}

static void merge_with_signature(const Inference *inference, const Signature *signature, const Nodes *arguments) {
    Sort *item = fresh(inference, SORT_UNKNOWN);
    Sort *list = list_of(inference, item);
    for (size_t i = 0; i < arguments->count; i++) {
        Sort *own = of(inference, arguments->items[i]);
        char letter = signature->arguments[i];
        if (letter == 'l' || letter == 'e')
            merge(own, letter == 'l' ? list : item);
        else if (letter != 'a')
            merge(own, fresh(inference, letter == 'n' ? SORT_NUMBER : SORT_LIST));
    }
}

static void infer_goal(const Inference *inference, const Node *goal, const Nodes *arguments) {
    const Program *program = inference->program;
    const Sign *sign = operator_of(program->idioms, goal);
    const Signature *signature = library_find(program, term_functor(goal)->text, arguments->count);
    if (program_callee(program, goal))
        merge_with_slots(inference, goal, arguments);
    else if (signature)
        merge_with_signature(inference, signature, arguments);
    else if (term_is(goal, "ins", 2))
        merge(of(inference, arguments->items[0]), list_of(inference, fresh(inference, SORT_NUMBER)));
    else if (sign && arguments->count == 2)
        merge(of(inference, arguments->items[0]), of(inference, arguments->items[1]));
}

static bool is_sum(const Inference *inference, const Node *term) {
    const Sign *sign = operator_of(inference->program->idioms, term);
    return sign && sign->class == SIGN_ARITHMETIC &&
           (node_is(node_child(term, ROLE_RIGHT), NODE_NUMBER) || has_operator(term, ".."));
}

static void infer_data(const Inference *inference, const Node *term, const Nodes *arguments) {
    Sort *own = of(inference, term);
    if (term->kind == NODE_NUMBER || is_evaluated(inference->program->idioms, term) || is_sum(inference, term)) {
        merge(own, fresh(inference, SORT_NUMBER));
    } else if (term->kind == NODE_LIST) {
        Sort *item = fresh(inference, SORT_UNKNOWN);
        merge(own, list_of(inference, item));
        for (size_t i = 0; i < arguments->count; i++)
            merge(arguments->items[i]->role == ROLE_RIGHT ? own : item, of(inference, arguments->items[i]));
    } else if (term->kind == NODE_GROUP && arguments->count) {
        merge(own, of(inference, arguments->items[0]));
    } else if (term->kind != NODE_NAME) {
        merge(own, fresh(inference, SORT_SYMBOL));
        /* Pairs such as Key-Value serve for anything. */
        if (term->kind == NODE_CALL)
            merge_with_slots(inference, term, arguments);
    }
}

static void infer_clause(const Inference *inference) {
    Clause *clause = inference->clause;
    Arena *arena = inference->program->arena;
    clause->sorts = ARENA_NEW(arena, Sort *, clause->node->size);
    for (const Node *node = clause->node; node < node_end(clause->node); node++) {
        const Node *first = node->kind == NODE_NAME ? clause_variable(clause, node)->first : node;
        clause->sorts[node - clause->node] = first == node ? fresh(inference, SORT_UNKNOWN) : of(inference, first);
    }
    for (const Node *node = clause->head; node < node_end(clause->node); node++) {
        Nodes arguments = term_arguments(arena, node);
        if (node == clause->head && term_functor(node))
            merge_with_slots(inference, node, &arguments);
        else if (is_simple_goal(node))
            infer_goal(inference, node, &arguments);
        else if (term_is_data(node))
            infer_data(inference, node, &arguments);
    }
}

static bool is_same_value(const Node *a, const Node *b) {
    if (a->kind != NODE_CALL || b->kind != NODE_CALL)
        return str_equal(a->text, b->text);
    return str_equal(term_functor(a)->text, term_functor(b)->text) && term_arity(a) == term_arity(b);
}

static void note_values(Program *program, const Clause *clause) {
    for (const Node *node = clause->head; node < node_end(clause->node); node++) {
        bool is_constructor = node->kind == NODE_CALL && !is_evaluated(program->idioms, node);
        bool is_constant = node->kind == NODE_ATOM || node->kind == NODE_NUMBER || node->kind == NODE_STRING;
        if (!term_is_data(node) || !(is_constructor || is_constant || term_is_empty_list(node)))
            continue;
        Nodes *values = &sort_at(clause, node)->values;
        bool is_new = values->count < MOST_VALUES;
        for (size_t i = 0; is_new && i < values->count; i++)
            is_new = !is_same_value(values->items[i], node);
        if (is_new)
            LIST_PUSH(program->arena, values, node);
    }
}

void sorts_infer(Program *program) {
    for (size_t i = 0; i < program->clauses.count; i++)
        infer_clause(&(Inference){program, program->clauses.items[i]});
    for (size_t i = 0; i < program->clauses.count; i++)
        note_values(program, program->clauses.items[i]);
}
