/* Prolog evaluates no argument, and assigns to no variable. Each change here brings in a new variable, and the goal
 * that relates it to the old one. */
#include "propose/clauses/families.h"
#include "propose/clauses/fillers.h"
#include "propose/clauses/placing.h"

static const double PRIOR_OF_EVALUATING = 0.4;
static const double PRIOR_OF_A_NEW_RESULT = 0.5;
static const double PRIOR_OF_A_STEP = 0.02;
static const double STEP_BY_A_VARIABLE = 0.6;
static const double PRIOR_OF_TIDYING_A_LIST = 0.02;

static Str evaluation(const ClauseSite *site, Str result, Str sum) {
    bool has_constraint = site->program->has_constraints && str_contains(site->clause->node->text, str_from("#"));
    return site_format(site, "%.*s %s %.*s", STR_ARGS(result), has_constraint ? "#=" : "is", STR_ARGS(sum));
}

static Gap end_of_body(const ClauseSite *site) {
    return (Gap){site->clause->body ? last_child(site->clause->body) : NULL, true};
}

/* `p(N - 1)` becomes `N1 is N - 1, p(N1)`. A head's argument is worked out at the end. */
static void evaluate_argument(const ClauseSite *site, const Node *argument) {
    const Sign *sign = operator_of(site->idioms, argument);
    if (!sign || sign->class != SIGN_ARITHMETIC)
        return;
    const Node *variable = node_find(argument, NODE_NAME);
    Str name = fresh_variable(site, variable && variable->text.data[0] != '_' ? variable->text : str_from("Value"));
    Gap gap = site_is_head(site) ? end_of_body(site) : (Gap){site->unit, false};
    double fit = sort_fits_kind(sort_at(site->clause, node_first(argument)), SORT_NUMBER);
    propose_pair(site, plain_goal_inserted(site, gap, evaluation(site, name, argument->text)),
                 (Edit){argument->span, name}, PRIOR_OF_EVALUATING * fit, "work out an argument");
}

static void rename_within(const ClauseSite *site, Span span, Str old, Str name, Edits *edits) {
    const Node *clause = site->clause->node;
    for (const Node *node = clause; node < node_end(clause); node++)
        if (node->kind == NODE_NAME && str_equal(node->text, old) && span_contains(span, node->span))
            LIST_PUSH(site->arena, edits, (Edit){node->span, name});
}

/* In `N is N + 1`, either what comes before or what comes after is about another variable. */
static void split_variable(const ClauseSite *site, const Node *result) {
    static const char *const summary = "give the new value a variable of its own";
    const Clause *clause = site->clause;
    Str name = fresh_variable(site, result->text);
    Edits later = {0};
    LIST_PUSH(site->arena, &later, (Edit){result->span, name});
    rename_within(site, (Span){site->unit->span.end, clause->node->span.end}, result->text, name, &later);
    propose_in_clause(site, &later, PRIOR_OF_A_NEW_RESULT, summary);
    Edits earlier = {0};
    rename_within(site, (Span){clause->body->span.start, result->span.start}, result->text, name, &earlier);
    rename_within(site, (Span){result->span.end, site->unit->span.end}, result->text, name, &earlier);
    propose_in_clause(site, &earlier, PRIOR_OF_A_NEW_RESULT, summary);
    for (const Node *use = node_end(site->unit); use < node_end(clause->node); use++) {
        if (use->kind != NODE_NAME || !str_equal(use->text, result->text))
            continue;
        propose_pair(site, (Edit){result->span, name}, (Edit){use->span, name}, PRIOR_OF_A_NEW_RESULT / 4, summary);
    }
}

typedef struct {
    const Node *argument;
    Str name;
} Link;

/* The goal takes a step from the argument before the call, or the call's result is a step from the argument. */
static void link_by_step(const ClauseSite *site, const Link *link, const char *sign, const Filler *by, double prior) {
    if (!site_may_want(site, prior * by->weight))
        return;
    for (int is_after = 0; is_after <= 1; is_after++) {
        Str from = is_after ? link->name : link->argument->text;
        Str sum = site_format(site, "%.*s %s %.*s", STR_ARGS(from), sign, STR_ARGS(by->text));
        Edits edits = {0};
        Str goal = evaluation(site, is_after ? link->argument->text : link->name, sum);
        LIST_PUSH(site->arena, &edits, plain_goal_inserted(site, (Gap){site->unit, is_after}, goal));
        LIST_PUSH(site->arena, &edits, (Edit){link->argument->span, link->name});
        filler_rename(site, by, &edits);
        propose_in_clause(site, &edits, prior * by->weight, "add a step to a number that is passed on");
    }
}

static void link_number(const ClauseSite *site, const Link *link) {
    double prior = PRIOR_OF_A_STEP * sort_fits_kind(sort_at(site->clause, link->argument), SORT_NUMBER);
    Filler one = {.text = str_from("1"), .weight = 1};
    link_by_step(site, link, "+", &one, prior);
    link_by_step(site, link, "-", &one, prior);
    Fillers others =
        variables_for(site, (Wanted){.kind = SORT_NUMBER, .before = SIZE_MAX, .other_than = link->argument->text});
    for (size_t i = 0; i < others.count; i++) {
        link_by_step(site, link, "+", &others.items[i], prior * STEP_BY_A_VARIABLE);
        link_by_step(site, link, "-", &others.items[i], prior * STEP_BY_A_VARIABLE / 2);
        link_by_step(site, link, "*", &others.items[i], prior * STEP_BY_A_VARIABLE / 2);
    }
}

static void link_list(const ClauseSite *site, const Link *link) {
    static const char *const tidiers[] = {"sort", "reverse", "msort", "list_to_set"};
    double prior = PRIOR_OF_TIDYING_A_LIST * sort_fits_kind(sort_at(site->clause, link->argument), SORT_LIST);
    size_t count = COUNT(tidiers);
    if (program_callee(site->program, site->unit) == site->clause->predicate)
        prior /= (double)count * 2;
    for (size_t i = 0; i < count; i++) {
        for (int is_after = 0; is_after <= 1; is_after++) {
            Str from = is_after ? link->name : link->argument->text;
            Str to = is_after ? link->argument->text : link->name;
            Str goal = site_format(site, "%s(%.*s, %.*s)", tidiers[i], STR_ARGS(from), STR_ARGS(to));
            propose_pair(site, plain_goal_inserted(site, (Gap){site->unit, is_after}, goal),
                         (Edit){link->argument->span, link->name}, prior / (double)(i + 1) / (is_after ? 1 : 2),
                         "put a list in order");
        }
    }
}

void change_evaluation(const ClauseSite *site) {
    const Node *term = site_is_head(site) ? site->clause->head : site->unit;
    const Sign *sign = operator_of(site->idioms, term);
    const Node *result = node_first(term);
    if (sign && !site_is_head(site) && result->kind == NODE_NAME && term_mentions(last_child(term), result->text))
        split_variable(site, result);
    if (term->kind != NODE_CALL)
        return;
    for (size_t i = 0; i < site->nodes.count; i++) {
        const Node *node = site->nodes.items[i];
        if (node->role == ROLE_ARGUMENTS)
            evaluate_argument(site, node);
        if (node->parent != term || node->kind != NODE_NAME || node->text.data[0] == '_' || site_is_head(site))
            continue;
        Link link = {node, fresh_variable(site, node->text)};
        link_number(site, &link);
        link_list(site, &link);
    }
}
