#include "propose/mutations/terms.h"

#include "propose/mutations/callables.h"
#include "propose/mutations/precautions.h"
#include "propose/mutations/types.h"

#include <ctype.h>
#include <string.h>

/* The chance that a term is a simple one, and that a test is one that the function has already. */
static const double SHARE_OF_SIMPLE = 0.7;
static const double SHARE_OF_KNOWN_TESTS = 0.15;
/* And that it is a call with arguments, where the methods are known. */
static const double SHARE_OF_CALLS = 0.15;
static const double SHARE_OF_TESTING_CALLS = 0.2;
/* Stands for the terms that are not listed, so that a poor fit does not become sure for want of rivals. */
static const double UNLISTED = 0.5;

static Terms fitting(const Spot *spot, char letter, Type first, double least) {
    double *weights = ARENA_NEW(spot->arena, double, spot->simple.count);
    double total = UNLISTED;
    for (size_t i = 0; i < spot->simple.count; i++) {
        weights[i] = spot->simple.items[i].weight * type_fit_hole(spot, letter, first, &spot->simple.items[i]);
        total += weights[i];
    }
    Terms terms = {0};
    for (size_t i = 0; i < spot->simple.count; i++) {
        Term term = spot->simple.items[i];
        term.weight = weights[i] / total;
        if (term.weight >= least && term.weight > 0)
            LIST_PUSH(spot->arena, &terms, term);
    }
    return terms;
}

Terms terms_simple(const Spot *spot, Type wanted, double least) {
    return fitting(spot, '=', wanted, least);
}

typedef struct {
    const Spot *spot;
    const Pattern *pattern;
    Term holes[MOST_HOLES];
    double least;
    Terms out;
} Filling;

static Type type_given(const Filling *filling) {
    switch (filling->pattern->gives) {
    case '=':
        return filling->holes[0].type;
    case '[':
        return type_item(filling->holes[0].type);
    case 'i':
        return (Type){.kind = VALUE_INT};
    case 'l':
        return (Type){.kind = VALUE_LIST};
    case 'e':
        return (Type){.kind = VALUE_SET};
    case 'd':
        return (Type){.kind = VALUE_DICT};
    case 't':
        return (Type){.kind = VALUE_BOOL};
    default:
        return (Type){0};
    }
}

static bool is_taken(const Filling *filling, size_t hole, Str text) {
    for (size_t i = 0; i < hole; i++)
        if (str_equal(filling->holes[i].text, text))
            return true;
    return false;
}

static Terms member_names(const Spot *spot, Type owner, double least) {
    Members members = type_members(spot, owner);
    Terms names = {0};
    for (size_t i = 0; i < members.count && 1 / (double)members.count >= least; i++)
        LIST_PUSH(spot->arena, &names, (Term){.text = members.items[i].name, .weight = 1 / (double)members.count});
    return names;
}

static Terms function_names(const Spot *spot, double least) {
    Terms names = {0};
    for (const Global *global = spot->globals->all.items; global < spot->globals->all.items + spot->globals->all.count;
         global++)
        if (global->name->parent->kind == NODE_FUNCTION && map_find(&spot->variables, global->name->text))
            LIST_PUSH(spot->arena, &names, term_atom(global->name->text));
    LIST_PUSH(spot->arena, &names, term_atom(str_from(spot->spelling->length_function)));
    for (size_t i = 0; i < names.count; i++)
        names.items[i].weight = 1 / (double)names.count;
    return names.items[0].weight >= least ? names : (Terms){0};
}

static Terms writable(const Spot *spot, Terms terms) {
    Terms kept = {0};
    for (size_t i = 0; i < terms.count; i++)
        if (!terms.items[i].is_final)
            LIST_PUSH(spot->arena, &kept, terms.items[i]);
    return kept;
}

/* Only the last hole of a statement or of a rewrite takes more than a simple term. */
static Terms choices_for(const Filling *filling, size_t hole, double least) {
    const Pattern *pattern = filling->pattern;
    char letter = pattern->holes[hole];
    Type first = filling->holes[0].type;
    if (letter == 'f')
        return function_names(filling->spot, least);
    if (letter == 'm')
        return member_names(filling->spot, type_item(first), least);
    if (isupper((unsigned char)letter) && !pattern->gives && !pattern->from)
        return writable(filling->spot, fitting(filling->spot, letter, first, least));
    if (pattern->gives || pattern->holes[hole + 1] || !strchr("=[i", letter))
        return fitting(filling->spot, letter, first, least);
    return terms_like(filling->spot,
                      letter == 'i'   ? (Type){.kind = VALUE_INT}
                      : letter == '=' ? first
                                      : type_item(first),
                      least);
}

static void fill_from(Filling *filling, size_t hole, double weight) {
    if (!filling->pattern->holes[hole]) {
        Term term = write_pattern(filling->spot, filling->pattern->to, filling->holes);
        term.type =
            strcmp(filling->pattern->to, "$1") == 0 && !filling->pattern->gives ? term.type : type_given(filling);
        term.weight = weight;
        term.is_assignable = false;
        LIST_PUSH(filling->spot->arena, &filling->out, term);
    } else if (filling->holes[hole].text.data) {
        fill_from(filling, hole + 1, weight);
    } else {
        Terms choices = choices_for(filling, hole, filling->least / weight);
        for (size_t i = 0; i < choices.count; i++) {
            filling->holes[hole] = choices.items[i];
            if (!is_taken(filling, hole, choices.items[i].text))
                fill_from(filling, hole + 1, weight * choices.items[i].weight);
        }
        filling->holes[hole] = (Term){0};
    }
}

Terms terms_filling(const Spot *spot, const Pattern *pattern, const Term holes[MOST_HOLES], double least) {
    Filling filling = {.spot = spot, .pattern = pattern, .least = least};
    if (holes)
        memcpy(filling.holes, holes, sizeof filling.holes);
    if (least <= 1)
        fill_from(&filling, 0, 1);
    return filling.out;
}

static void add_built(const Spot *spot, Type wanted, bool wants_tests, double least, Terms *out) {
    for (const Pattern *pattern = spot->idioms->expressions; pattern->to; pattern++) {
        if ((pattern->gives == 't') != wants_tests)
            continue;
        Terms built = terms_filling(spot, pattern, NULL, least / pattern->prior);
        for (Term *term = built.items; term < built.items + built.count; term++) {
            term->weight *= pattern->prior * (type_is_known(wanted) ? type_fit(spot, wanted, term->type) : 0.5);
            if (term->weight >= least && term->weight > 0)
                LIST_PUSH(spot->arena, out, *term);
        }
    }
}

static Terms scaled(Terms terms, double share) {
    for (size_t i = 0; i < terms.count; i++)
        terms.items[i].weight *= share;
    return terms;
}

Terms terms_like(const Spot *spot, Type wanted, double least) {
    Terms terms = scaled(terms_simple(spot, wanted, least / SHARE_OF_SIMPLE), SHARE_OF_SIMPLE);
    add_built(spot, wanted, wanted.kind == VALUE_BOOL, least, &terms);
    Terms calls = scaled(callables_giving(spot, wanted, least / SHARE_OF_CALLS), SHARE_OF_CALLS);
    for (size_t i = 0; i < calls.count; i++)
        LIST_PUSH(spot->arena, &terms, calls.items[i]);
    return terms;
}

Terms terms_tests(const Spot *spot, double least) {
    Terms known = scaled(fitting(spot, 't', (Type){0}, least / SHARE_OF_KNOWN_TESTS), SHARE_OF_KNOWN_TESTS);
    Terms calls = callables_giving(spot, (Type){.kind = VALUE_BOOL}, least / SHARE_OF_TESTING_CALLS);
    calls = scaled(calls, SHARE_OF_TESTING_CALLS);
    for (size_t i = 0; i < calls.count; i++)
        LIST_PUSH(spot->arena, &known, calls.items[i]);
    Terms tests = {0};
    for (const Term *test = known.items; test < known.items + known.count; test++) {
        bool is_constant = test->grip == GRIP_ATOM && spelling_lists(spot->spelling->builtins, test->text);
        if (is_constant)
            continue;
        Term negation = WRITE_FORM(spot, FORM_NOT, *test);
        negation.weight = test->weight / 2;
        LIST_PUSH(spot->arena, &tests, *test);
        LIST_PUSH(spot->arena, &tests, negation);
    }
    add_built(spot, (Type){.kind = VALUE_BOOL}, true, least, &tests);
    Precautions precautions = precautions_at(spot);
    for (size_t i = 0; i < precautions.count; i++) {
        LIST_PUSH(spot->arena, &tests, precautions.items[i].danger);
        LIST_PUSH(spot->arena, &tests, precautions.items[i].safety);
    }
    return tests;
}
