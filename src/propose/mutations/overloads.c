/* The wrong method or overload, and a call that is missing, where a compiler has told what there is to call. */
#include "propose/mutations/callables.h"
#include "propose/mutations/families.h"

#include <ctype.h>

/* Each is shared among the methods, or the arguments, that fit. */
static const double PRIOR_KIN = 0.15;
static const double PRIOR_OTHER_METHOD = 0.15;
static const double PRIOR_ARGUMENT_ADDED = 0.1;
static const double PRIOR_WRAPPED = 0.03;
static const double PRIOR_CHAINED = 0.06;

static const double PRIOR_ARGUMENT_DROPPED = 0.04;
static const double FAMILIAR_AT_LEAST = 0.03;
static const double GAIN_OF_A_LIKE_NAME = 6;
static const double GAIN_OF_A_HABIT = 3;
static const double UNLISTED = 0.5;

typedef struct {
    const Spot *spot;
    const Node *call, *list;
    const Node *name; /* NULL for a constructor */
    Nodes arguments;
    Members members; /* of the class that is called */
} Call;

static Members members_called(const Spot *spot, const Node *call, const Node *name) {
    const Node *owner = name ? call_receiver(call) : call;
    if (!owner)
        return callables_in_reach(spot);
    Type type = type_of(spot, name || !node_child(call, ROLE_CALLEE) ? owner : node_child(call, ROLE_CALLEE));
    Members members = {0};
    for (size_t i = 0; type.facts && i < type.facts->members.count; i++)
        if (!type.is_class || type.facts->members.items[i].is_static)
            LIST_PUSH(spot->arena, &members, type.facts->members.items[i]);
    return members;
}

/* With the parameter or the argument at `gap` left out, if there is one more of those. */
static bool takes(const Call *call, const Member *method, size_t gap) {
    size_t given = call->arguments.count;
    size_t wanted = method->parameters.count;
    for (size_t i = 0; i < MIN(given, wanted); i++) {
        const Node *argument = call->arguments.items[i + (given > wanted && i >= gap)];
        const TypeFacts *parameter = method->parameters.items[i + (wanted > given && i >= gap)];
        if (type_fit(call->spot, parameter->type, type_of(call->spot, argument)) == 0)
            return false;
    }
    return method->is_method;
}

static double fit_of_result(const Call *call, const Member *method) {
    bool is_used = call->name && call->call->parent->kind != NODE_STATEMENT;
    return is_used ? type_fit(call->spot, type_of(call->spot, call->call), method->type) : 1;
}

/* The share of the longer name that the two have alike at their ends, as `getMin` and `getMax` do. */
static double likeness(Str a, Str b) {
    size_t shorter = MIN(a.len, b.len);
    size_t front = 0;
    size_t back = 0;
    while (front < shorter && a.data[front] == b.data[front])
        front++;
    while (front + back < shorter &&
           tolower((unsigned char)a.data[a.len - 1 - back]) == tolower((unsigned char)b.data[b.len - 1 - back]))
        back++;
    return (double)(front + back) / (double)MAX(a.len, b.len);
}

static bool has_text(const StrList *texts, Str text) {
    for (size_t i = 0; i < texts->count; i++)
        if (str_equal(texts->items[i], text))
            return true;
    return false;
}

static double weight_as_kin(const Spot *spot, Str name) {
    return habits_has_call(spot->arena, &spot->pantry->habits, name) ? GAIN_OF_A_HABIT : 1;
}

static void change_method(const Call *call) {
    const Spot *spot = call->spot;
    StrList kin = kin_of(spot, call->name->text);
    StrList seen = {0};
    Terms others = {0};
    double total = UNLISTED;
    double related = 0;
    for (const Member *each = call->members.items; each < call->members.items + call->members.count; each++) {
        if (each->parameters.count != call->arguments.count || !takes(call, each, 0) ||
            fit_of_result(call, each) == 0 || str_equal(each->name, call->name->text) ||
            str_is(each->name, CONSTRUCTOR_NAME) || has_text(&seen, each->name))
            continue;
        Term other = term_atom(each->name);
        other.weight = MAX(callable_familiarity(spot, each), FAMILIAR_AT_LEAST) * fit_of_result(call, each) *
                       (1 + GAIN_OF_A_LIKE_NAME * likeness(each->name, call->name->text));
        total += other.weight;
        related += has_text(&kin, each->name) ? weight_as_kin(spot, each->name) : 0;
        LIST_PUSH(spot->arena, &seen, each->name);
        LIST_PUSH(spot->arena, &others, other);
    }
    for (const Term *other = others.items; other < others.items + others.count; other++) {
        double prior = PRIOR_OTHER_METHOD * other->weight / total;
        if (has_text(&kin, other->text))
            offer_everywhere(spot, call->name, other->text,
                             MAX(prior, PRIOR_KIN * weight_as_kin(spot, other->text) / related),
                             "call a related method");
        else
            offer_everywhere(spot, call->name, other->text, prior, "call another method");
    }
}

static void add_argument(const Call *call, const Member *overload, size_t gap) {
    const Spot *spot = call->spot;
    bool is_last = gap == call->arguments.count;
    size_t at = !is_last ? call->arguments.items[gap]->span.start
                : gap    ? call->arguments.items[gap - 1]->span.end
                         : call->list->span.start + 1;
    double base = PRIOR_ARGUMENT_ADDED * (overload->is_standard ? 0.3 : 1);
    Terms terms = terms_simple(spot, overload->parameters.items[gap]->type, spot->least / base);
    for (size_t i = 0; i < terms.count; i++)
        offer_text(spot, (Span){at, at},
                   WRITE(spot,
                         !is_last ? "$1, "
                         : gap    ? ", $1"
                                  : "$1",
                         terms.items[i])
                       .text,
                   base * terms.items[i].weight, "pass another argument");
}

static void change_overload(const Call *call) {
    size_t given = call->arguments.count;
    for (const Member *each = call->members.items; each < call->members.items + call->members.count; each++) {
        if (!str_equal(each->name, call->name ? call->name->text : str_from(CONSTRUCTOR_NAME)) ||
            fit_of_result(call, each) == 0)
            continue;
        for (size_t gap = 0; gap <= given; gap++) {
            if (each->parameters.count == given + 1 && takes(call, each, gap))
                add_argument(call, each, gap);
            if (each->parameters.count + 1 == given && gap < given && takes(call, each, gap))
                offer_text(call->spot, span_of_argument(&call->arguments, gap), str_from(""), PRIOR_ARGUMENT_DROPPED,
                           "drop an argument");
        }
    }
}

static void offer_shared(const Spot *spot, const Node *value, const Terms *terms, double prior, const char *summary) {
    double total = UNLISTED;
    for (size_t i = 0; i < terms->count; i++)
        total += terms->items[i].weight;
    for (size_t i = 0; i < terms->count; i++)
        offer_term(spot, value, terms->items[i], prior * terms->items[i].weight / total, summary);
}

static void wrap(const Spot *spot, const Node *value, Term own) {
    Terms calls = {0};
    for (const Callable *each = spot->callables.items; each < spot->callables.items + spot->callables.count; each++) {
        const Member *method = &each->method;
        bool is_plain = !each->receiver.text.len || each->receiver.type.is_class;
        if (method->parameters.count != 1 || str_equal(each->receiver.text, own.text))
            continue;
        double fit =
            type_fit(spot, method->parameters.items[0]->type, own.type) * type_fit(spot, own.type, method->type);
        if (fit > 0) {
            Term call = callable_written(spot, each, own.text);
            call.weight = each->weight * fit * (is_plain ? 1 : 0.2);
            LIST_PUSH(spot->arena, &calls, call);
        }
    }
    offer_shared(spot, value, &calls, PRIOR_WRAPPED, "pass it through a method");
}

static void chain(const Spot *spot, const Node *value, Term own) {
    Terms calls = {0};
    const Members *members = &own.type.facts->members;
    for (const Member *each = members->items; each < members->items + members->count; each++) {
        if (!each->is_method || each->is_static || each->parameters.count || str_is(each->name, CONSTRUCTOR_NAME))
            continue;
        Term call = callable_written(spot, &(Callable){own, *each, 1}, str_from(""));
        call.weight = callable_familiarity(spot, each) * type_fit(spot, own.type, each->type);
        if (call.weight > 0)
            LIST_PUSH(spot->arena, &calls, call);
    }
    offer_shared(spot, value, &calls, PRIOR_CHAINED, "call a method on it");
}

void mutate_known_calls(const Spot *spot) {
    for (size_t i = 0; i < spot->nodes.count; i++) {
        const Node *node = spot->nodes.items[i];
        Call call = {.spot = spot, .call = node, .list = node_child(node, ROLE_ARGUMENTS)};
        if (node->kind != NODE_CALL || !call.list)
            continue;
        const Node *callee = node_child(node, ROLE_CALLEE);
        call.name = unit_is(node) && node->parent->kind == NODE_BLOCK ? NULL
                    : node_is(callee, NODE_MEMBER)                    ? last_child(callee)
                                                                      : callee;
        call.arguments = children_of(spot->arena, call.list);
        call.members = members_called(spot, node, call.name);
        if (call.name)
            change_method(&call);
        change_overload(&call);
    }
    for (size_t i = 0; i < spot->values.count && spot->least < PRIOR_CHAINED; i++) {
        const Node *value = spot->values.items[i];
        Term own = term_of(spot, value);
        if (own.type.facts && !own.type.is_class && !is_literal(value) && value->kind != NODE_GROUP) {
            wrap(spot, value, own);
            chain(spot, value, own);
        }
    }
}
