/* A statement that is missing: an assignment or a call, a jump, a guard or a branch. */
#include "propose/mutations/callables.h"
#include "propose/mutations/families.h"
#include "propose/mutations/placing.h"
#include "propose/mutations/scope.h"
#include "source/layout.h"
#include "source/lines.h"

/* Each is shared among the statements or the tests that could go there. */
static const double PRIOR_STATEMENT = 0.15;
static const double PRIOR_JUMP = 0.1;
static const double PRIOR_JUMP_AT_END = 0.3; /* of a case, or of a function that should give something */
static const double PRIOR_GUARD = 0.2;
static const double PRIOR_GUARD_AT_START = 0.5;
static const double PRIOR_ONLY_IF = 0.1;
static const double PRIOR_ELSE = 0.15;

/* The share of returns that give what another return of the function gives. */
static const double SHARE_OF_KNOWN_RETURNS = 0.3;
static const double SHARE_OF_RESETS = 0.8;
static const double SHARE_OF_MESSAGES = 0.5;
static const double SHARE_OF_CALLS = 1;
/* Of jumps: throwing what a test expects, and what the function throws already. */
static const double SHARE_OF_EXPECTED_THROWS = 2;
static const double SHARE_OF_KNOWN_THROWS = 0.05;
static const double SHARE_OF_THROWS_WITH_NO_TEST = 0.02;
/* A file that has never heard of an exception is seldom the one that should throw it. */
static const double FOREIGN_THROW = 0.1;

/* Counters, flags and buffers that are not put back to their emptiest value. */
static Terms resets(const Spot *spot, double least) {
    Terms places = terms_filling(spot, &(Pattern){.to = "$1", .holes = "A"}, NULL, least / SHARE_OF_RESETS);
    Terms all = {0};
    for (const Term *place = places.items; place < places.items + places.count; place++) {
        const char *empty = spot->spelling->empty[place->type.kind];
        if (!empty)
            empty = spot->spelling
                        ->empty[type_is_number(place->type) || place->type.kind == VALUE_BOOL ? VALUE_INT : VALUE_NONE];
        Term reset = WRITE_FORM(spot, FORM_ASSIGN, *place, term_atom(str_from(empty)));
        reset.weight = SHARE_OF_RESETS * place->weight;
        bool is_aggregate = place->type.kind == VALUE_OBJECT || place->type.kind == VALUE_LIST;
        reset.weight *= spot->facts && str_is(str_from(empty), spot->spelling->empty[VALUE_NONE]) ? 0.2 : 1;
        if (!spot->idioms->type_words || spot->facts || !is_aggregate)
            LIST_PUSH(spot->arena, &all, reset);
    }
    return all;
}

static Terms new_statements(const Spot *spot, double least) {
    Terms all = resets(spot, least);
    for (const Pattern *pattern = spot->idioms->statements; pattern->to; pattern++) {
        Terms filled = terms_filling(spot, pattern, NULL, least / pattern->prior);
        for (Term *term = filled.items; term < filled.items + filled.count; term++) {
            term->weight *= pattern->prior;
            LIST_PUSH(spot->arena, &all, *term);
        }
    }
    Terms calls = spot->facts ? callables_acting(spot, least / SHARE_OF_CALLS) : (Terms){0};
    for (Term *call = calls.items; call < calls.items + calls.count; call++) {
        call->weight *= SHARE_OF_CALLS;
        LIST_PUSH(spot->arena, &all, *call);
    }
    return all;
}

static bool is_one_line(Str code) {
    return !str_contains(code, str_from("\n"));
}

static void add_weighed(const Spot *spot, Terms *terms, Str text, double weight) {
    LIST_PUSH(spot->arena, terms, (Term){.text = text, .weight = weight});
}

/* Never under a new test, which could single out the failing input and print its answer. */
static void add_messages(const Spot *spot, Terms *statements) {
    StrList messages = missing_messages(spot);
    for (size_t i = 0; i < messages.count; i++)
        add_weighed(spot, statements, messages.items[i], SHARE_OF_MESSAGES);
}

static Terms returns(const Spot *spot, double least) {
    Terms all = {0};
    Type type = type_returned(spot);
    if (type.kind == VALUE_NONE)
        add_weighed(spot, &all, write_plain(spot, FORM_RETURN_NOTHING), 1);
    if (type.kind == VALUE_NONE && spot->idioms->type_words)
        return all;
    for (const Node *node = spot->function; node < node_end(spot->function); node++)
        if (node->kind == NODE_RETURN && is_literal(node_first(node)) && function_around(node) == spot->function)
            add_weighed(spot, &all, node->text, SHARE_OF_KNOWN_RETURNS);
    Terms values = terms_like(spot, type.kind == VALUE_NONE ? (Type){0} : type, least);
    for (size_t i = 0; i < values.count; i++)
        add_weighed(spot, &all, WRITE_FORM(spot, FORM_RETURN, values.items[i]).text, values.items[i].weight);
    return all;
}

static void add_throws(const Spot *spot, Terms *all) {
    const Strings *expected = &spot->pantry->task->evidence->expected_exceptions;
    for (size_t i = 0; i < expected->count; i++) {
        Str whole = str_from(expected->items[i]);
        Str name = whole;
        while (str_contains(name, str_from(".")))
            str_cut(&name, '.');
        bool is_in_scope = str_starts(whole, "java.lang.") || str_contains(spot->source->text, name);
        add_weighed(spot, all, WRITE_FORM(spot, FORM_THROW, term_atom(is_in_scope ? name : whole)).text,
                    SHARE_OF_EXPECTED_THROWS * (is_in_scope ? 1 : FOREIGN_THROW));
    }
    for (const Node *node = spot->function; node < node_end(spot->function); node++)
        if (node->kind == NODE_THROW && is_one_line(node->text) && scope_lacks(spot, node).count == 0)
            add_weighed(spot, all, node->text, SHARE_OF_KNOWN_THROWS);
}

static Terms jumps(const Spot *spot, double least) {
    bool is_in_loop = loop_around(spot->unit);
    bool is_in_case = node_above(spot->unit, NODE_CASE);
    Terms all = spot->function ? returns(spot, least) : (Terms){0};
    for (size_t i = 0; (is_in_loop || is_in_case) && i < all.count; i++)
        all.items[i].weight /= 3;
    if (spot->function && spot->spelling->forms[FORM_THROW].pattern)
        add_throws(spot, &all);
    if (is_in_loop || is_in_case)
        add_weighed(spot, &all, write_plain(spot, FORM_BREAK), is_in_case ? 1 : 0.4);
    if (is_in_loop)
        add_weighed(spot, &all, write_plain(spot, FORM_CONTINUE), 0.5);
    return all;
}

/* A jump in the middle of a block would leave dead code behind it. */
static void end_with_jump(const Spot *spot) {
    const Node *unit = spot->unit;
    if (node_holds_statements(unit->parent) && node_next(unit))
        return;
    bool is_expected = unit->parent->kind == NODE_CASE || unit->parent->parent == spot->function;
    double base = is_expected ? PRIOR_JUMP_AT_END : PRIOR_JUMP;
    Terms all = jumps(spot, spot->least / base);
    for (size_t i = 0; i < all.count; i++) {
        Edit edit;
        all.items[i].weight *= str_starts(all.items[i].text, "throw ") ? SHARE_OF_THROWS_WITH_NO_TEST : 1;
        if (spot_wants(spot, base * all.items[i].weight) && place_after(spot, unit, all.items[i].text, &edit))
            offer_edits(spot, &edit, 1, base * all.items[i].weight, "leave at this point");
    }
}

static void add_else(const Spot *spot) {
    const Node *unit = spot->unit;
    if (unit->kind != NODE_IF || node_child(unit, ROLE_ALTERNATIVE) ||
        (unit->role == ROLE_ALTERNATIVE && node_next(unit)))
        return;
    Terms all = new_statements(spot, spot->least / PRIOR_ELSE);
    add_messages(spot, &all);
    Terms leaving = jumps(spot, spot->least / PRIOR_ELSE);
    for (size_t i = 0; i < all.count + leaving.count; i++) {
        Term action = i < all.count ? all.items[i] : leaving.items[i - all.count];
        action.grip = GRIP_ATOM;
        if (spot_wants(spot, PRIOR_ELSE * action.weight) && is_one_line(action.text))
            offer_text(
                spot, unit->span,
                WRITE(spot, "$1$2", term_atom(unit->text), term_atom(WRITE_FORM(spot, FORM_ELSE, action).text)).text,
                PRIOR_ELSE * action.weight, "add a branch for the other case");
    }
}

void mutate_by_inserting(const Spot *spot) {
    add_else(spot);
    if (!place_is_open(spot, spot->unit))
        return;
    Terms all = new_statements(spot, spot->least / PRIOR_STATEMENT);
    add_messages(spot, &all);
    for (size_t i = 0; i < all.count; i++)
        offer_beside(spot, all.items[i].text, PRIOR_STATEMENT * all.items[i].weight, "insert a statement");
    end_with_jump(spot);
}

static void run_only_if(const Spot *spot, const Terms *tests) {
    const Node *unit = spot->unit;
    Str text = spot->source->text;
    if (unit->kind == NODE_DECLARATION || unit->kind == NODE_IF || place_is_needed(spot, unit) ||
        !layout_owns_line(text, unit) || !node_holds_statements(unit->parent))
        return;
    Str step = layout_step(spot->source->root, text, unit);
    Str deeper = WRITE(spot, "$1$2", term_atom(line_indent(text, unit->span.start)), term_atom(step)).text;
    Term body = term_atom(layout_moved(spot->arena, spot->source->root, text, unit->span, deeper));
    for (const Term *test = tests->items; test < tests->items + tests->count; test++)
        if (spot_wants(spot, PRIOR_ONLY_IF * test->weight))
            offer_text(spot, unit->span, WRITE_FORM(spot, FORM_IF, *test, body).text, PRIOR_ONLY_IF * test->weight,
                       "run a statement only in some cases");
}

void mutate_by_precondition(const Spot *spot) {
    Terms tests = place_is_open(spot, spot->unit) ? terms_tests(spot, spot->least / PRIOR_ONLY_IF) : (Terms){0};
    run_only_if(spot, &tests);
}

static bool opens_function(const Spot *spot) {
    const Node *earlier = spot->unit->parent->parent == spot->function ? previous_sibling(spot->unit) : spot->unit;
    return spot->function && (!earlier || is_docstring(earlier));
}

void mutate_by_guarding(const Spot *spot) {
    mutate_by_falling_back(spot);
    if (!place_is_open(spot, spot->unit))
        return;
    double base = opens_function(spot) ? PRIOR_GUARD_AT_START : PRIOR_GUARD;
    Terms tests = terms_tests(spot, spot->least / base);
    run_only_if(spot, &tests);
    double likeliest = 0;
    for (size_t i = 0; i < tests.count; i++)
        likeliest = MAX(likeliest, tests.items[i].weight);
    if (likeliest == 0)
        return;
    double least = spot->least / base / likeliest;
    Terms actions = jumps(spot, least);
    Terms others = new_statements(spot, least);
    for (size_t i = 0; i < others.count; i++)
        if (is_one_line(others.items[i].text))
            add_weighed(spot, &actions, others.items[i].text, others.items[i].weight / 4);
    for (const Term *test = tests.items; test < tests.items + tests.count; test++) {
        for (const Term *action = actions.items; action < actions.items + actions.count; action++) {
            double prior = base * test->weight * action->weight;
            Edit edit;
            if (spot_wants(spot, prior) &&
                place_before(spot, spot->unit, WRITE_FORM(spot, FORM_IF, *test, *action).text, &edit))
                offer_edits(spot, &edit, 1, prior, "handle a case on its own");
        }
    }
}
