/* The wrong way of branching, looping or leaving, and a result that is thrown away. */
#include "propose/mutations/families.h"
#include "source/lines.h"

#include <string.h>

static const double PRIOR_OTHER_JUMP = 0.15;
static const double PRIOR_LOOP_OR_BRANCH = 0.1;
static const double PRIOR_CHAINED = 0.04;
static const double PRIOR_LAST_BRANCH = 0.06;
static const double PRIOR_RETURNED = 0.15;
static const double PRIOR_KEPT = 0.15; /* shared among the variables */
static const double PRIOR_STRAY_BODY = 0.5;
static const double PRIOR_BRACES = 0.15;

static void replace_word(const Spot *spot, const char *old, const char *new, double prior, const char *summary) {
    size_t start = spot->unit->span.start;
    if (str_starts(spot->unit->text, old))
        offer_text(spot, (Span){start, start + strlen(old)}, str_from(new), prior, summary);
}

static bool has_braces(const Spot *spot) {
    return spot->spelling->forms[FORM_BLOCK].pattern;
}

static void change_branch(const Spot *spot) {
    const Node *unit = spot->unit;
    const Node *body = node_child(unit, ROLE_BODY);
    const Node *previous = previous_sibling(unit);
    bool is_chained = unit->role == ROLE_ALTERNATIVE || unit->parent->kind == NODE_ELSE;
    bool is_last = !node_child(unit, ROLE_ALTERNATIVE) && !(is_chained && node_next(unit));
    if (is_last && !is_chained)
        replace_word(spot, "if", "while", PRIOR_LOOP_OR_BRANCH, "repeat while the test holds");
    if (!is_chained && node_is(previous, NODE_IF)) {
        const char *word = has_braces(spot) ? "else if" : "elif";
        replace_word(spot, "if", word, PRIOR_CHAINED, "take only one of the branches");
        Edits all = {0};
        for (const Node *next = unit; node_is(next, NODE_IF); next = node_next(next))
            LIST_PUSH(spot->arena, &all, (Edit){{next->span.start, next->span.start + strlen("if")}, str_from(word)});
        offer_together(spot, &all, PRIOR_CHAINED, "take only one of the branches");
    }
    if (is_chained && has_braces(spot))
        offer_text(spot, (Span){unit->parent->span.start, unit->span.start}, str_from(""), PRIOR_CHAINED,
                   "make a test whatever the last one gave");
    else if (is_chained)
        replace_word(spot, "elif", "if", PRIOR_CHAINED, "make a test whatever the last one gave");
    if (is_chained && is_last && body && has_braces(spot))
        offer_text(spot, unit->span, body->text, PRIOR_LAST_BRANCH, "let the last branch take all other cases");
    else if (is_chained && is_last)
        offer_text(spot, (Span){unit->span.start, node_child(unit, ROLE_CONDITION)->span.end}, str_from("else"),
                   PRIOR_LAST_BRANCH, "let the last branch take all other cases");
}

/* `if (...);` has an empty body, and `if (...) a; b;` only its first statement, whatever the indentation says. */
static void mend_body(const Spot *spot) {
    const Node *body = node_child(spot->unit, ROLE_BODY);
    const Node *next = node_holds_statements(spot->unit->parent) ? node_next(spot->unit) : NULL;
    if (!body || !next || body->kind == NODE_BLOCK || body != last_child(spot->unit))
        return;
    Str rest = str_slice(spot->source->text, body->span.end, next->span.end);
    if (body->kind == NODE_NOTHING)
        offer_text(spot, (Span){body->span.start, next->span.end}, rest, PRIOR_STRAY_BODY,
                   "drop a stray end of a statement");
    else if (line_indent(spot->source->text, next->span.start).len >
             line_indent(spot->source->text, spot->unit->span.start).len)
        offer_text(spot, (Span){body->span.start, next->span.end},
                   WRITE(spot, "{ $1$2 }", term_atom(body->text), term_atom(rest)).text, PRIOR_BRACES,
                   "put both statements in the body");
}

static void keep_result(const Spot *spot) {
    const Node *value = node_first(spot->unit);
    if (!value || value->kind < NODE_NAME || value->kind == NODE_STEP || value->kind == NODE_YIELD)
        return;
    Term term = term_of(spot, value);
    bool may_have_effect = value->kind == NODE_CALL && !type_is_known(term.type);
    if (term.type.kind == VALUE_NONE)
        return;
    bool may_return = spot->function &&
                      (!spot->facts || (!node_next(spot->unit) && type_fit(spot, type_returned(spot), term.type) > 0));
    if (may_return)
        offer_text(spot, spot->unit->span, WRITE_FORM(spot, FORM_RETURN, term).text,
                   node_next(spot->unit) ? PRIOR_RETURNED / 10 : PRIOR_RETURNED, "return the result");
    double base = may_have_effect ? PRIOR_KEPT / 2 : PRIOR_KEPT;
    Terms places = terms_simple(spot, term.type, 0);
    for (const Term *place = places.items; place < places.items + places.count; place++)
        if (place->is_assignable && !place->is_final && (!spot->facts || type_fit(spot, place->type, term.type) > 0))
            offer_text(spot, spot->unit->span, WRITE_FORM(spot, FORM_ASSIGN, *place, term).text,
                       base * place->weight * (find_mention(value, place->text) ? 2 : 0.3), "keep the result");
}

void mutate_flow(const Spot *spot) {
    const Node *unit = spot->unit;
    if (loop_around(unit) && (unit->kind == NODE_BREAK || unit->kind == NODE_CONTINUE || unit->kind == NODE_RETURN)) {
        double prior = unit->kind == NODE_RETURN ? PRIOR_OTHER_JUMP / 5 : PRIOR_OTHER_JUMP;
        offer_text(spot, unit->span, write_plain(spot, FORM_BREAK), prior, "leave the loop");
        offer_text(spot, unit->span, write_plain(spot, FORM_CONTINUE), prior, "go on with the next turn");
    }
    if (unit->kind == NODE_WHILE)
        replace_word(spot, "while", "if", PRIOR_LOOP_OR_BRANCH / 2, "do it once");
    if (unit->kind == NODE_IF && node_child(unit, ROLE_CONDITION))
        change_branch(spot);
    if (unit->kind == NODE_STATEMENT)
        keep_result(spot);
    if (has_braces(spot))
        mend_body(spot);
}
