/* A missing goal: a test, a step, or a call of one of the program's predicates. Each may also take a goal's place. */
#include "propose/clauses/families.h"
#include "propose/clauses/patterns.h"
#include "propose/clauses/placing.h"

enum { MOST_ARITY = 6 };

static const double PRIOR_OF_A_CALL = 0.1;
static const double PRIOR_OF_A_SIBLINGS_OPPOSITE = 0.2;
static const double PRIOR_OF_A_VISIT_CHECK = 0.2;
static const double SHARE_OF_NEGATIONS = 0.4;
static const double SHARE_OF_REPLACEMENTS = 0.12;
static const double SHARE_OF_BLANKS = 0.2;
static const double SHARE_OF_CONSTANTS = 0.15;
static const double SAME_ARGUMENT_TWICE = 0.05;
static const double GAIN_OF_THE_UNCALLED = 4;
/* A test belongs where its variables are first known. Those of the head may be outputs, and known only at the end. */
static const double AT_THE_END = 0.6;
static const double ELSEWHERE = 0.4;

typedef struct {
    const ClauseSite *site;
    const Predicate *callee;
    Fillers choices[MOST_ARITY];
    const Filler *chosen[MOST_ARITY];
    Fillings *out;
} Call;

static void spell_call(const Call *call, double prior) {
    const ClauseSite *site = call->site;
    Filling filling = {.prior = prior, .summary = "add a call"};
    Buf text = {.arena = site->arena};
    buf_add(&text, call->callee->name);
    for (size_t i = 0; i < call->callee->arity; i++) {
        buf_format(&text, "%s%.*s", i ? ", " : "(", STR_ARGS(call->chosen[i]->text));
        filler_rename(site, call->chosen[i], &filling.renamings);
        filling.known_from = MAX(filling.known_from, call->chosen[i]->known_from);
    }
    buf_add_text(&text, call->callee->arity ? ")" : "");
    filling.text = buf_str(&text);
    LIST_PUSH(site->arena, call->out, filling);
    if (call->callee->is_grammar || call->callee == site->clause->predicate)
        return;
    filling.text = site_format(site, "\\+ %.*s", STR_ARGS(filling.text));
    filling.prior *= SHARE_OF_NEGATIONS;
    filling.summary = "require a goal to fail";
    LIST_PUSH(site->arena, call->out, filling);
}

static void choose_arguments(Call *call, size_t position, double prior) {
    if (!site_may_want(call->site, prior))
        return;
    if (position == call->callee->arity) {
        spell_call(call, prior);
        return;
    }
    const Fillers *choices = &call->choices[position];
    for (const Filler *own = choices->items; own < choices->items + choices->count; own++) {
        double weight = own->weight;
        for (size_t i = 0; i < position; i++)
            weight *= own->known_from && str_equal(call->chosen[i]->text, own->text) ? SAME_ARGUMENT_TWICE : 1;
        call->chosen[position] = own;
        choose_arguments(call, position + 1, prior * weight);
    }
}

static void add_calls_of(const ClauseSite *site, const Predicate *callee, double prior, Fillings *out) {
    Call call = {.site = site, .callee = callee, .out = out};
    const Clause *model = callee->clauses.items[0];
    Nodes parameters = term_arguments(site->arena, model->head);
    for (size_t i = 0; i < parameters.count; i++) {
        Sort *sort = sort_at(model, parameters.items[i]);
        Fillers constants = constants_for(site, sort);
        call.choices[i] = variables_for(site, (Wanted){.sort = sort, .before = SIZE_MAX});
        fillers_add(site, &call.choices[i], &constants, SHARE_OF_CONSTANTS);
        LIST_PUSH(site->arena, &call.choices[i], (Filler){.text = str_from("_"), .weight = SHARE_OF_BLANKS});
    }
    choose_arguments(&call, 0, prior);
}

/* A predicate that nothing calls may be what the missing goal called. */
static double weight_of(const ClauseSite *site, const Predicate *callee) {
    bool is_own = callee == site->clause->predicate;
    return !callee->calls || (is_own && !clause_is_recursive(site->program, site->clause)) ? GAIN_OF_THE_UNCALLED : 1;
}

static Fillings calls(const ClauseSite *site, bool of_grammar, double share) {
    const Program *program = site->program;
    double total = 0;
    for (size_t i = 0; i < program->predicates.count; i++)
        total +=
            program->predicates.items[i]->is_grammar == of_grammar ? weight_of(site, program->predicates.items[i]) : 0;
    Fillings fillings = {0};
    for (size_t i = 0; i < program->predicates.count; i++) {
        const Predicate *callee = program->predicates.items[i];
        double prior = share * PRIOR_OF_A_CALL * MIN(GAIN_OF_THE_UNCALLED * weight_of(site, callee) / MAX(total, 1), 1);
        if (callee->is_grammar == of_grammar && callee->arity <= MOST_ARITY && site_may_want(site, prior))
            add_calls_of(site, callee, prior, &fillings);
    }
    return fillings;
}

static double weight_of_gap(const ClauseSite *site, Gap gap, const Filling *filling) {
    if (!gap.goal)
        return 1;
    const Node *previous = gap.is_after ? gap.goal : previous_sibling(gap.goal);
    size_t offset = gap_offset(site, gap);
    bool is_earliest = filling->known_from <= offset && (!previous || filling->known_from > previous->span.start);
    return is_earliest ? 1 : gap.is_after ? AT_THE_END : ELSEWHERE;
}

static void propose_with(const ClauseSite *site, const Filling *filling, Edit edit, double prior) {
    if (str_contains(site->clause->node->text, filling->text))
        return;
    Edits edits = {0};
    LIST_PUSH(site->arena, &edits, edit);
    for (size_t i = 0; i < filling->renamings.count; i++)
        LIST_PUSH(site->arena, &edits, filling->renamings.items[i]);
    propose_in_clause(site, &edits, prior, filling->summary);
}

static void insert_all(const ClauseSite *site, Gap gap, const Fillings *fillings, bool are_grammar) {
    for (const Filling *own = fillings->items; own < fillings->items + fillings->count; own++) {
        double prior = own->prior * weight_of_gap(site, gap, own);
        if (site_may_want(site, prior))
            propose_with(site, own, (are_grammar ? goal_inserted : plain_goal_inserted)(site, gap, own->text), prior);
    }
}

static void substitute_all(const ClauseSite *site, Fillings fillings) {
    for (Filling *own = fillings.items; own < fillings.items + fillings.count; own++) {
        own->summary = "replace a goal";
        propose_with(site, own, (Edit){site->unit->span, own->text}, own->prior);
    }
}

/* The variable of this clause that stands where `variable` does in a sibling's head; else one of the same name. */
static const Node *counterpart(const Node *own, const Node *theirs, Str variable) {
    if (theirs->kind == NODE_NAME)
        return own->kind == NODE_NAME && str_equal(theirs->text, variable) ? own : NULL;
    const Node *mine = own->kind == theirs->kind ? node_first(own) : NULL;
    for (const Node *part = node_first(theirs); part && mine; part = node_next(part), mine = node_next(mine)) {
        const Node *found = counterpart(mine, part, variable);
        if (found)
            return found;
    }
    return NULL;
}

static bool translate(const ClauseSite *site, const Clause *sibling, Str text, Filling *out) {
    Spans variables = variables_in(site->arena, text);
    Edits edits = {0};
    for (const Span *span = variables.items; span < variables.items + variables.count; span++) {
        Str name = str_slice(text, span->start, span->end);
        const Node *own = counterpart(site->clause->head, sibling->head, name);
        if (str_is(name, "_") || (!own && term_mentions(site->clause->node, name)))
            continue;
        if (!own)
            return false;
        Filler filler = {.text = own->text};
        if (own->text.data[0] == '_')
            filler = (Filler){.text = fresh_variable(site, name), .renamed = own};
        filler_rename(site, &filler, &out->renamings);
        LIST_PUSH(site->arena, &edits, (Edit){*span, filler.text});
    }
    out->text = edits_apply(site->arena, text, &edits);
    return true;
}

/* Where one clause has a guard, the other often needs its opposite. */
static Fillings opposite_guards(const ClauseSite *site) {
    const Predicate *predicate = site->clause->predicate;
    Fillings fillings = {0};
    for (size_t i = 0; predicate && i < predicate->clauses.count; i++) {
        const Clause *sibling = predicate->clauses.items[i];
        double prior = PRIOR_OF_A_SIBLINGS_OPPOSITE / (double)MAX(predicate->clauses.count / 2, 1);
        for (const Node *goal = node_first(sibling->body); goal && sibling != site->clause; goal = node_next(goal)) {
            Filling filling = {.prior = prior, .summary = "rule out the case of another clause"};
            bool is_test = (is_simple_goal(goal) && !term_is(goal, "is", 2)) || goal->kind == NODE_NOT;
            if (is_test && !is_in_grammar(goal) && program_callee(site->program, goal) != predicate &&
                translate(site, sibling, goal_negated(site, goal), &filling))
                LIST_PUSH(site->arena, &fillings, filling);
            prior /= 2;
        }
    }
    return fillings;
}

/* A recursion that passes `[X|Seen]` on is keeping track of where it has been, and may have forgotten to look. */
static void check_visits(const ClauseSite *site, const Node *list) {
    const Node *seen = node_child(list, ROLE_RIGHT);
    if (!node_is(seen, NODE_NAME) || !term_mentions(site->clause->head, seen->text))
        return;
    Nodes arguments = term_arguments(site->arena, site->unit);
    for (size_t i = 0; i < arguments.count; i++) {
        const Node *item = arguments.items[i] == list ? node_first(list) : arguments.items[i];
        if (item->kind != NODE_NAME || term_is_anonymous(item) || term_mentions(site->clause->head, item->text))
            continue;
        Filling check = {.summary = "require an item not to be in a list"};
        check.text = site_format(site, "\\+ member(%.*s, %.*s)", STR_ARGS(item->text), STR_ARGS(seen->text));
        double fit = sort_fit(sort_at(site->clause, item), sort_at(site->clause, node_first(list)));
        propose_with(site, &check, plain_goal_inserted(site, (Gap){site->unit, false}, check.text),
                     PRIOR_OF_A_VISIT_CHECK * fit);
    }
}

static void add_visit_checks(const ClauseSite *site) {
    if (!is_simple_goal(site->unit) || program_callee(site->program, site->unit) != site->clause->predicate)
        return;
    for (const Node *argument = node_first(site->unit); argument; argument = node_next(argument))
        if (argument->kind == NODE_LIST)
            check_visits(site, argument);
}

void add_goals(const ClauseSite *site) {
    const ClauseIdioms *idioms = site->idioms->clauses;
    Gaps gaps = gaps_at(site);
    if (gaps.count == 0)
        return;
    add_visit_checks(site);
    bool is_grammar = is_in_grammar(site->unit);
    Fillings plain = calls(site, false, is_grammar ? ELSEWHERE : 1);
    Fillings phrases = is_grammar ? calls(site, true, 1) : (Fillings){0};
    Fillings opposites = opposite_guards(site);
    for (const Gap *gap = gaps.items; gap < gaps.items + gaps.count; gap++) {
        Fillings tests = patterns_fill(site, idioms->tests, gap_offset(site, *gap), 1);
        Fillings steps = patterns_fill(site, idioms->steps, gap_offset(site, *gap), 1);
        insert_all(site, *gap, &tests, false);
        insert_all(site, *gap, &steps, false);
        insert_all(site, *gap, &plain, false);
        insert_all(site, *gap, &opposites, false);
        insert_all(site, *gap, &phrases, true);
    }
    if (!is_simple_goal(site->unit) && site->unit->kind != NODE_NOT)
        return;
    substitute_all(site, calls(site, is_grammar, SHARE_OF_REPLACEMENTS));
    if (is_grammar)
        return;
    substitute_all(site, patterns_fill(site, idioms->tests, site->unit->span.start, SHARE_OF_REPLACEMENTS));
    substitute_all(site, patterns_fill(site, idioms->steps, site->unit->span.start, SHARE_OF_REPLACEMENTS));
}
