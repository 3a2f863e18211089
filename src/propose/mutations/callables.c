#include "propose/mutations/callables.h"

#include "propose/mutations/terms.h"
#include "propose/mutations/types.h"

#include <math.h>

enum { MOST_ARGUMENTS = 3, MOST_READERS = 120, FEW_METHODS = 12 };

/* Beside a method that the function calls already. */
static const double FAMILIAR_AS_USUAL = 0.6;
static const double FAMILIAR_AS_OWN = 0.5;
static const double FAMILIAR_FROM_ELSEWHERE = 0.3;
/* Beside a local variable. */
static const double WEIGHT_OWN_OBJECT = 0.8;
static const double WEIGHT_CLASS = 0.3;
static const double WEIGHT_READER = 0.5;
/* A result is seldom thrown away. */
static const double SHARE_WITH_RESULT = 0.15;
/* Stands for the calls that are not listed. */
static const double UNLISTED = 0.5;

Members callables_in_reach(const Spot *spot) {
    Members members = {0};
    bool is_static = false;
    for (size_t i = spot->facts->regions.count; i-- > 0;) {
        const Region *region = &spot->facts->regions.items[i];
        if (!span_contains(region->span, (Span){spot->unit->span.start, spot->unit->span.start + 1}))
            continue;
        is_static = is_static || region->is_static;
        const Members *all = &region->owner.facts->members;
        for (const Member *member = all->items; member < all->items + all->count; member++)
            if ((member->is_static || !is_static) && !str_is(member->name, CONSTRUCTOR_NAME))
                LIST_PUSH(spot->arena, &members, *member);
    }
    return members;
}

double callable_familiarity(const Spot *spot, const Member *method) {
    if (map_find(&spot->called, method->name))
        return 1;
    if (!method->is_standard)
        return FAMILIAR_AS_OWN;
    if (spelling_lists(spot->idioms->usual_methods, method->name))
        return FAMILIAR_AS_USUAL;
    return habits_has_call(spot->arena, &spot->pantry->habits, method->name) ? FAMILIAR_FROM_ELSEWHERE / 3 : 0;
}

Term callable_written(const Spot *spot, const Callable *callable, Str arguments) {
    Str receiver = term_within(spot, callable->receiver, GRIP_ATOM);
    Term call =
        term_atom(str_from(str_format(spot->arena, "%.*s%s%.*s(%.*s)", STR_ARGS(receiver), receiver.len ? "." : "",
                                      STR_ARGS(callable->method.name), STR_ARGS(arguments))));
    call.type = callable->method.type;
    return call;
}

/* A class with many methods is no likelier to be called than one with few. */
static void add_methods(Spot *spot, Term receiver, const Members *members) {
    size_t first = spot->callables.count;
    for (const Member *member = members->items; member < members->items + members->count; member++) {
        bool is_fit = member->is_method && !str_is(member->name, CONSTRUCTOR_NAME) &&
                      member->parameters.count <= MOST_ARGUMENTS &&
                      (receiver.text.len ? member->is_static == receiver.type.is_class : !member->is_standard);
        double weight = is_fit ? receiver.weight * callable_familiarity(spot, member) : 0;
        if (weight > 0)
            LIST_PUSH(spot->arena, &spot->callables, (Callable){receiver, *member, weight});
    }
    double crowding = sqrt(MAX((double)(spot->callables.count - first) / FEW_METHODS, 1));
    for (size_t i = first; i < spot->callables.count; i++)
        spot->callables.items[i].weight /= crowding;
}

static bool changes_receiver(const Spot *spot, const Member *method) {
    return method->type.kind == VALUE_NONE ||
           (method->is_standard && spelling_lists(spot->idioms->changing_methods, method->name));
}

/* One of the library's that gives its own type makes another value, and does not read one. */
static bool only_reads(const Spot *spot, const Callable *callable) {
    const Member *method = &callable->method;
    bool is_conversion =
        method->is_standard && (method->type.facts == callable->receiver.type.facts || method->is_static);
    return method->parameters.count == 0 && !changes_receiver(spot, method) && !is_conversion;
}

static int heaviest_first(const void *left, const void *right) {
    const Term *a = left;
    const Term *b = right;
    return a->weight != b->weight ? ORDER(b->weight, a->weight) : ORDER(a->text.len, b->text.len);
}

/* One that the function has already is kept, and now counts as a variable does. */
static void add_readers(Spot *spot) {
    Terms readers = {0};
    for (const Callable *each = spot->callables.items; each < spot->callables.items + spot->callables.count; each++) {
        if (!only_reads(spot, each))
            continue;
        Term reader = callable_written(spot, each, str_from(""));
        reader.weight = WEIGHT_READER * each->weight;
        reader.is_assignable = reader.is_final = true;
        LIST_PUSH(spot->arena, &readers, reader);
    }
    LIST_SORT(&readers, heaviest_first);
    for (size_t i = 0; i < readers.count && i < MOST_READERS; i++) {
        Term *known = spot->simple.items;
        while (known < spot->simple.items + spot->simple.count && !str_equal(known->text, readers.items[i].text))
            known++;
        if (known == spot->simple.items + spot->simple.count)
            LIST_PUSH(spot->arena, &spot->simple, readers.items[i]);
    }
}

void callables_survey(Spot *spot) {
    const Node *region = spot->function ? spot->function : spot->unit;
    for (const Node *node = region; node < node_end(region); node++)
        if (node->kind == NODE_CALL)
            *map_slot(spot->arena, &spot->called, call_name(node)) = spot;
    Members own = callables_in_reach(spot);
    add_methods(spot, (Term){.text = str_from(""), .weight = WEIGHT_OWN_OBJECT}, &own);
    for (const Term *term = spot->simple.items; term < spot->simple.items + spot->simple.count; term++)
        if (term->is_assignable && term->type.facts && !str_is(term->text, spot->spelling->own_object))
            add_methods(spot, *term, &term->type.facts->members);
    for (const Node *node = region; node < node_end(region); node++) {
        Term owner = is_variable(node) ? term_of(spot, node) : (Term){0};
        owner.weight = WEIGHT_CLASS;
        if (owner.type.is_class && find_mention(region, node->text) == node)
            add_methods(spot, owner, &owner.type.facts->members);
    }
    add_readers(spot);
}

typedef struct {
    const Spot *spot;
    const Callable *callable;
    double least;
    Terms *out;
} Filling;

static void fill_from(const Filling *filling, size_t parameter, Str arguments, double weight) {
    const Spot *spot = filling->spot;
    const Member *method = &filling->callable->method;
    if (parameter == method->parameters.count) {
        Term call = callable_written(spot, filling->callable, arguments);
        call.weight = weight;
        LIST_PUSH(spot->arena, filling->out, call);
        return;
    }
    Terms choices = terms_simple(spot, method->parameters.items[parameter]->type, filling->least / weight);
    for (const Term *choice = choices.items; choice < choices.items + choices.count; choice++) {
        if (str_equal(choice->text, filling->callable->receiver.text))
            continue;
        const char *more =
            str_format(spot->arena, "%.*s%s%.*s", STR_ARGS(arguments), parameter ? ", " : "", STR_ARGS(choice->text));
        fill_from(filling, parameter + 1, str_from(more), weight * choice->weight);
    }
}

/* `shares` has one for each of the spot's callables. */
static Terms fill_all(const Spot *spot, const double *shares, double least) {
    double total = UNLISTED;
    for (size_t i = 0; i < spot->callables.count; i++)
        total += shares[i] * spot->callables.items[i].weight;
    Terms calls = {0};
    for (size_t i = 0; i < spot->callables.count; i++) {
        double weight = shares[i] * spot->callables.items[i].weight / total;
        if (weight > 0 && weight >= least)
            fill_from(&(Filling){spot, &spot->callables.items[i], least, &calls}, 0, str_from(""), weight);
    }
    return calls;
}

Terms callables_giving(const Spot *spot, Type wanted, double least) {
    double *shares = ARENA_NEW(spot->arena, double, spot->callables.count);
    for (size_t i = 0; i < spot->callables.count && type_is_known(wanted); i++) {
        const Callable *callable = &spot->callables.items[i];
        if (!only_reads(spot, callable) && callable->method.type.kind != VALUE_NONE)
            shares[i] = type_fit(spot, wanted, callable->method.type) *
                        (changes_receiver(spot, &callable->method) ? SHARE_WITH_RESULT : 1);
    }
    return fill_all(spot, shares, least);
}

Terms callables_acting(const Spot *spot, double least) {
    double *shares = ARENA_NEW(spot->arena, double, spot->callables.count);
    for (size_t i = 0; i < spot->callables.count; i++) {
        const Member *method = &spot->callables.items[i].method;
        bool is_getter = str_starts(method->name, "get") || str_starts(method->name, "is");
        shares[i] = changes_receiver(spot, method) ? 1 : method->is_standard || is_getter ? 0 : SHARE_WITH_RESULT;
    }
    Terms calls = fill_all(spot, shares, least);
    for (size_t i = 0; i < calls.count; i++)
        calls.items[i].text = WRITE_FORM(spot, FORM_STATEMENT, calls.items[i]).text;
    return calls;
}
