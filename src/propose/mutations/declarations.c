/* A variable that is never given a first value, one of the wrong type, and a default that every call shares. */
#include "propose/mutations/families.h"
#include "propose/mutations/placing.h"

#include <string.h>

static const double PRIOR_ZEROED = 0.15;
static const double PRIOR_OTHER_START = 0.02;
static const double PRIOR_TYPE = 0.08; /* shared among its kin */
static const double PRIOR_NOT_STATIC = 0.1;
static const double PRIOR_FRESH_DEFAULT = 0.4;

/* The text that zeroes what a declarator names; empty if it has a value, or cannot be given one. */
static Str zeroing(const Spot *spot, const Node *declarator) {
    const Node *name = declarator->role == ROLE_DECLARATOR ? declared_name(declarator) : NULL;
    if (!name || declarator->kind == NODE_INITIALISED || node_find(declarator, NODE_SIGNATURE))
        return str_from("");
    Type type = type_defined(spot, name);
    if (type.kind == VALUE_POINTER)
        return WRITE(spot, " = $1", term_atom(str_from(spot->spelling->empty[VALUE_NONE]))).text;
    return str_from(type.kind == VALUE_LIST || type.kind == VALUE_OBJECT ? " = {0}" : " = 0");
}

static void initialise(const Spot *spot) {
    for (const Node *part = node_first(spot->unit); part; part = node_next(part)) {
        Span end = {part->span.end, part->span.end};
        Str text = zeroing(spot, part);
        if (text.len)
            offer_text(spot, end, text, PRIOR_ZEROED, "give a variable a first value");
        if (!str_is(text, " = 0"))
            continue;
        Terms starts = terms_simple(spot, type_defined(spot, declared_name(part)), spot->least / PRIOR_OTHER_START);
        offer_text(spot, end, str_from(" = 1"), PRIOR_OTHER_START, "give a variable a first value");
        for (size_t i = 0; i < starts.count; i++)
            offer_text(spot, end, WRITE(spot, " = $1", starts.items[i]).text,
                       PRIOR_OTHER_START * starts.items[i].weight, "give a variable a first value");
    }
    Edits all = {0};
    for (const Node *node = spot->function; node && node < node_end(spot->function); node++)
        if (node->parent->kind == NODE_DECLARATION && unit_is(node->parent) && zeroing(spot, node).len)
            LIST_PUSH(spot->arena, &all, (Edit){{node->span.end, node->span.end}, zeroing(spot, node)});
    if (all.count > 1)
        offer_together(spot, &all, PRIOR_ZEROED / 3, "give variables a first value");
}

static void change_type(const Spot *spot, const Node *type) {
    if (type->kind == NODE_TYPE && node_first(type)) /* without its arguments or its brackets */
        type = node_first(type);
    StrList kin = kin_of(spot, type->text);
    for (size_t i = 0; i < kin.count; i++)
        offer_text(spot, type->span, kin.items[i], PRIOR_TYPE / (double)(kin.count + i), "change a type");
}

static void drop_static(const Spot *spot) {
    Span word = {spot->unit->span.start, spot->unit->span.start + sizeof "static"};
    if (spot->function && str_starts(spot->unit->text, "static "))
        offer_text(spot, word, str_from(""), PRIOR_NOT_STATIC, "start afresh at each call");
}

/* One that all the objects share, or that starts as zero or null. */
static void change_field(const Spot *spot) {
    const Node *type = node_first(spot->unit);
    Str modifiers = str_slice(spot->source->text, spot->unit->span.start, type->span.start);
    size_t word = str_find(modifiers, str_from("static "));
    bool is_constant = str_contains(modifiers, str_from("final")) && !type_of(spot, type).item;
    if (word != SIZE_MAX && !is_constant)
        offer_text(spot, (Span){spot->unit->span.start + word, spot->unit->span.start + word + strlen("static ")},
                   str_from(""), PRIOR_NOT_STATIC, "give each object its own");
    const Node *declarator = node_next(type);
    if (!declarator || node_child(declarator, ROLE_VALUE) || !type_of(spot, type).facts ||
        str_contains(modifiers, str_from("final")))
        return;
    Terms starts = terms_like(spot, type_of(spot, type).facts->type, spot->least / PRIOR_ZEROED);
    for (size_t i = 0; i < starts.count; i++)
        if (!starts.items[i].is_assignable)
            offer_text(spot, (Span){declarator->span.end, declarator->span.end},
                       WRITE(spot, " = $1", starts.items[i]).text, PRIOR_ZEROED * starts.items[i].weight,
                       "give a field a first value");
}

/* A default is made once, when the function is defined. */
static void renew_default(const Spot *spot, const Node *value) {
    const Node *first = node_first(node_child(spot->unit, ROLE_BODY));
    if (is_docstring(first))
        first = node_next(first);
    if (!first || !(value->kind == NODE_LIST || value->kind == NODE_DICT || value->kind == NODE_CALL))
        return;
    Spot inside = *spot;
    inside.unit = first;
    Term name = term_atom(declared_name(value->parent)->text);
    Term renewal = WRITE_FORM(&inside, FORM_IF, WRITE_FORM(spot, FORM_IS_NULL, name),
                              WRITE_FORM(spot, FORM_ASSIGN, name, term_of(spot, value)));
    Edit edits[] = {{value->span, str_from(spot->spelling->empty[VALUE_NONE])}, {{0}, {0}}};
    if (place_before(spot, first, renewal.text, &edits[1]))
        offer_edits(spot, edits, COUNT(edits), PRIOR_FRESH_DEFAULT, "make a new default for each call");
}

void mutate_declarations(const Spot *spot) {
    if (!spot->idioms->type_words) {
        for (size_t i = 0; spot->unit->kind == NODE_FUNCTION && i < spot->values.count; i++)
            if (spot->values.items[i]->parent->kind == NODE_PARAMETER)
                renew_default(spot, spot->values.items[i]);
        return;
    }
    if (spot->unit->kind == NODE_DECLARATION && spot->facts && !spot->function)
        change_field(spot);
    if (spot->unit->kind == NODE_DECLARATION && spot->function && !node_is(node_first(spot->unit), NODE_TYPE)) {
        initialise(spot);
        drop_static(spot);
    }
    Nodes nodes = unit_nodes(spot->arena, spot->unit);
    for (size_t i = 0; i < nodes.count; i++)
        if (nodes.items[i]->role == ROLE_TYPE && !node_child(nodes.items[i], ROLE_TYPE))
            change_type(spot, nodes.items[i]);
}
