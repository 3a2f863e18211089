/* A value of the wrong type, converted to the one that its use calls for. */
#include "propose/crashes/families.h"
#include "propose/crashes/hazard.h"
#include "propose/crashes/stand_in.h"

#include <stdlib.h>
#include <string.h>

static const double PRIOR_CLEAR = 0.7; /* the use shows the type, and nothing is lost on the way */
static const double PRIOR_PLAUSIBLE = 0.35;
static const double PRIOR_GUESS = 0.2;
static const double PRIOR_BLIND = 0.04; /* nothing says that text is wanted */

static bool is_number(ValueKind kind) {
    return kind == VALUE_INT || kind == VALUE_FLOAT;
}

/* The kind of number that a text spells, or VALUE_OBJECT. */
static ValueKind spelled_number(const Value *value) {
    if (value->kind != VALUE_STR || strlen(value->repr) < 3)
        return VALUE_OBJECT;
    const char *digits = value->repr + 1;
    char *end = NULL;
    strtod(digits, &end);
    if (end == digits || strlen(end + strspn(end, " ")) != 1)
        return VALUE_OBJECT;
    return strpbrk(digits, ".eEnN") ? VALUE_FLOAT : VALUE_INT;
}

static Code converted(const Site *site, Code code, ValueKind kind) {
    return CODE(site, FORM_CONVERT, code_atom(str_from(site->spelling->types[kind])), code);
}

static void convert(const Site *site, const Node *operand, ValueKind kind, double prior) {
    Site named = site_with_idea(site, "type", str_from(site->spelling->types[kind]));
    propose_replacing(&named, operand, converted(site, code_of(site, without_parentheses(operand)), kind), prior,
                      str_format(site->arena, "convert the value to %s", site->spelling->types[kind]));
}

/* Only for the kind that failed, as a working input has the other. */
static void convert_if(const Site *site, const Node *operand, ValueKind from, Code conversion, double prior) {
    if (!site_is_pure(site, operand))
        return;
    Site exact = *site;
    exact.confined = hazard_is_exact(site);
    Code value = code_of(site, operand);
    Code test = CODE(site, FORM_IS_TYPE, value, code_atom(str_from(site->spelling->types[from])));
    propose_replacing(&exact, operand, CODE(site, FORM_CHOICE, test, conversion, value), prior,
                      str_format(site->arena, "convert the value when it is %s", site->spelling->types[from]));
}

static void convert_text(const Site *site, const Node *operand, const Value *value, ValueKind wanted) {
    ValueKind number = spelled_number(value);
    Code text = code_of(site, operand);
    if (wanted == VALUE_BYTES) {
        convert_if(site, operand, VALUE_STR, CODE(site, FORM_ENCODE, text), PRIOR_CLEAR);
    } else if (number != VALUE_OBJECT && (is_number(wanted) || wanted == VALUE_OBJECT)) {
        double prior = is_number(wanted) ? PRIOR_CLEAR : PRIOR_PLAUSIBLE;
        convert(site, operand, number, prior);
        convert_if(site, operand, VALUE_STR, converted(site, text, number), prior);
    }
}

/* One item where several are usual. */
static void wrap_in_list(const Site *site, const Node *operand, const Value *value) {
    Str type = site_type_name(site, value->type);
    Code item = code_of(site, operand);
    if (type.len && site_is_pure(site, operand))
        propose_replacing(site, operand,
                          CODE(site, FORM_CHOICE, CODE(site, FORM_IS_TYPE, item, code_atom(type)),
                               CODE(site, FORM_LIST_OF_ONE, item), item),
                          PRIOR_PLAUSIBLE, "treat one item as a list of one");
}

/* A number and a path have one plain spelling; another object's may mean nothing. */
static void convert_to_text(const Site *site, const Node *operand, const Value *value) {
    bool is_plain = is_number(value->kind) && site->focus->kind != NODE_MEMBER;
    if (strstr(value->type, site->spelling->path_type))
        is_plain = true;
    convert(site, operand, VALUE_STR, is_plain ? PRIOR_CLEAR : PRIOR_PLAUSIBLE);
    if (is_number(value->kind))
        convert_if(site, operand, value->kind, converted(site, code_of(site, operand), VALUE_STR),
                   is_plain ? PRIOR_CLEAR : PRIOR_PLAUSIBLE);
}

static void convert_to_number(const Site *site, const Node *operand, const Value *value) {
    bool is_whole = str_ends(str_from(value->repr), ".0") || has_operator(without_parentheses(operand), "/");
    if (value->kind == VALUE_FLOAT)
        convert(site, operand, VALUE_INT, is_whole ? PRIOR_CLEAR : PRIOR_PLAUSIBLE);
    else if (value->kind == VALUE_OBJECT && value->length < 0) /* as a decimal among floats */
        convert(site, operand, VALUE_FLOAT, PRIOR_PLAUSIBLE);
}

/* An iterator or a view loses nothing as a list. Of two sequences that are joined, the first sets the type. */
static void convert_to_sequence(const Site *site, const Node *operand, const Value *value, ValueKind wanted) {
    bool is_clear = value->kind == VALUE_OBJECT || operand->role == ROLE_RIGHT;
    if (value->kind == VALUE_OBJECT && value->length < 0 && site_uses_later(site, operand, operand)) {
        /* Converting an iterator empties it, so the later uses need the list too. */
        Code name = code_of(site, operand);
        propose_before(site, CODE(site, FORM_ASSIGN, name, converted(site, name, wanted)), PRIOR_CLEAR,
                       str_format(site->arena, "keep the value as a %s", site->spelling->types[wanted]));
    } else if (wanted != value->kind && !is_number(value->kind)) {
        convert(site, operand, wanted, is_clear ? PRIOR_CLEAR : PRIOR_GUESS);
    }
    if (value->length < 0)
        wrap_in_list(site, operand, value);
}

static ValueKind kind_wanted(const Site *site, const Node *operand) {
    if (site->focus->kind == NODE_INDEX)
        return operand->role == ROLE_VALUE ? VALUE_LIST : VALUE_INT;
    return site->fault.wanted != VALUE_OBJECT ? site->fault.wanted : stand_in_kind(site, operand);
}

static void convert_operand(const Site *site, const Node *operand, const Value *value) {
    ValueKind wanted = kind_wanted(site, operand);
    if (value->kind == VALUE_STR)
        convert_text(site, operand, value, wanted);
    else if (value->kind == VALUE_BYTES)
        convert_if(site, operand, VALUE_BYTES, CODE(site, FORM_DECODE, code_of(site, operand)), PRIOR_CLEAR);
    else if (is_number(wanted))
        convert_to_number(site, operand, value);
    else if (wanted == VALUE_STR && value->length < 0)
        convert_to_text(site, operand, value);
    else if (wanted == VALUE_LIST || wanted == VALUE_TUPLE)
        convert_to_sequence(site, operand, value, wanted);
    else if (wanted == VALUE_OBJECT && site->focus->kind == NODE_CALL && value->length < 0 && !site->is_caller)
        convert(site, operand, VALUE_STR, PRIOR_BLIND);
}

/* int("3.0") */
static void convert_in_two_steps(const Site *site, const Node *argument) {
    const Value *value = site_value(site, argument);
    if (!value || spelled_number(value) != VALUE_FLOAT ||
        !str_is(call_name(site->focus), site->spelling->types[VALUE_INT]))
        return;
    bool whole = str_ends(str_slice(str_from(value->repr), 0, strlen(value->repr) - 1), ".0");
    convert(site, argument, VALUE_FLOAT, whole ? PRIOR_CLEAR : PRIOR_GUESS);
}

static void freeze_lists(const Site *site) {
    Nodes operands = hazard_mistyped_operands(site);
    for (size_t i = 0; i < operands.count; i++) {
        const Node *operand = operands.items[i];
        if (site_kind(site, operand) == VALUE_LIST)
            convert_if(site, operand, VALUE_LIST, converted(site, code_of(site, operand), VALUE_TUPLE),
                       PRIOR_PLAUSIBLE);
    }
}

void family_convert(const Site *site) {
    FaultKind fault = site->fault.kind;
    Nodes operands = site_operands(site, site->focus);
    if (fault == FAULT_BAD_VALUE && operands.count == 1)
        convert_in_two_steps(site, operands.items[0]);
    if (fault == FAULT_FORMAT_COUNT && operands.count == 2 && operands.items[1]->kind != NODE_TUPLE)
        propose_replacing(site, operands.items[1], CODE(site, FORM_TUPLE_OF_ONE, code_of(site, operands.items[1])),
                          PRIOR_CLEAR, "format the tuple as one value");
    if (fault == FAULT_UNHASHABLE)
        freeze_lists(site);
    if (fault != FAULT_BAD_TYPE && fault != FAULT_NO_MEMBER)
        return;
    if (fault == FAULT_BAD_TYPE && operands.count == 1 && str_is(call_name(site->focus), site->spelling->join_method)) {
        propose_replacing(site, operands.items[0], CODE(site, FORM_EACH_TO_TEXT, code_of(site, operands.items[0])),
                          PRIOR_CLEAR, "convert each item to text");
        return;
    }
    Nodes mistyped = hazard_mistyped_operands(site);
    for (size_t i = 0; i < mistyped.count; i++)
        if (!site_is_written(site, mistyped.items[i]))
            convert_operand(site, mistyped.items[i], site_value(site, mistyped.items[i]));
}
