/* The wrong callee, arguments in the wrong order or number, and a call that is missing or should not be there. */
#include "base/near.h"
#include "propose/mutations/families.h"

static const double PRIOR_KIN = 0.15;          /* shared among them */
static const double PRIOR_OWN_FUNCTION = 0.12; /* the same */
static const double PRIOR_MISSPELT = 0.5;
static const double PRIOR_SWAPPED = 0.1;
static const double PRIOR_DROPPED = 0.02;
static const double PRIOR_ADDED = 0.015;
static const double PRIOR_PASSED_ON = 0.2; /* an optional parameter, for which there is a variable of the same name */
static const double PRIOR_UNWRAPPED = 0.025;
static const double PRIOR_WRAPPED = 0.02;

StrList kin_of(const Spot *spot, Str name) {
    StrList found = {0};
    for (const char *const *group = spot->idioms->kin; *group; group++) {
        StrList others = {0};
        bool has_name = false;
        for (Str rest = str_from(*group); rest.len;) {
            Str each = str_cut(&rest, ',');
            has_name = has_name || str_equal(each, name);
            if (!str_equal(each, name))
                LIST_PUSH(spot->arena, &others, each);
        }
        for (size_t i = 0; has_name && i < others.count; i++)
            LIST_PUSH(spot->arena, &found, others.items[i]);
    }
    return found;
}

/* The names of the methods, or else of the functions and macros, in the file and in those that it imports. */
static Nodes callees_known(const Spot *spot, bool wants_methods) {
    Nodes names = {0};
    for (size_t i = 0; !wants_methods && i < spot->globals->all.count; i++) {
        const Node *name = spot->globals->all.items[i].name;
        const Term *variable = map_find(&spot->variables, name->text);
        if (variable && variable->type.kind == VALUE_CALLABLE)
            LIST_PUSH(spot->arena, &names, name);
    }
    for (size_t i = 0; wants_methods && i < spot->globals->files.count; i++) {
        const Node *root = spot->globals->files.items[i]->root;
        for (const Node *node = root; node < node_end(root);
             node = node->kind == NODE_FUNCTION ? node_end(node) : node + 1)
            if (node->kind == NODE_FUNCTION && node_above(node, NODE_CLASS) && declared_name(node))
                LIST_PUSH(spot->arena, &names, declared_name(node));
    }
    return names;
}

static Nodes parameters_of(const Spot *spot, const Node *name) {
    const Node *list =
        name->role == ROLE_CALLEE ? node_child(name->parent, ROLE_ARGUMENTS) : declared_parameters(name->parent);
    Nodes parameters = {0};
    for (const Node *each = node_first(list); each; each = node_next(each)) {
        const Node *own = declared_name(each);
        bool is_own_object = own && spot->spelling->own_object && str_is(own->text, spot->spelling->own_object);
        if (!is_own_object && !str_is(each->text, "void"))
            LIST_PUSH(spot->arena, &parameters, each);
    }
    return parameters;
}

static bool takes(const Spot *spot, const Node *name, size_t count) {
    Nodes parameters = parameters_of(spot, name);
    size_t required = 0;
    for (size_t i = 0; i < parameters.count; i++)
        required += !node_child(parameters.items[i], ROLE_VALUE);
    return required <= count && count <= parameters.count;
}

static Nodes those_taking(const Spot *spot, const Nodes *names, size_t count) {
    Nodes found = {0};
    for (size_t i = 0; i < names->count; i++)
        if (takes(spot, names->items[i], count))
            LIST_PUSH(spot->arena, &found, names->items[i]);
    return found;
}

static const Node *named(const Nodes *names, Str text) {
    for (size_t i = 0; i < names->count; i++)
        if (str_equal(names->items[i]->text, text))
            return names->items[i];
    return NULL;
}

static void change_callee(const Spot *spot, const Node *call, const Nodes *known, size_t arguments) {
    const Node *callee = node_child(call, ROLE_CALLEE);
    const Node *name = callee->kind == NODE_MEMBER ? last_child(callee) : callee;
    StrList kin = kin_of(spot, name->text);
    for (size_t i = 0; i < kin.count; i++)
        offer_everywhere(spot, name, kin.items[i], PRIOR_KIN / (double)kin.count, "call a related function");
    Nodes others = those_taking(spot, known, arguments);
    bool is_own = named(known, name->text);
    for (size_t i = 0; i < others.count; i++) {
        double prior = PRIOR_OWN_FUNCTION / (double)others.count * (is_own ? 1 : 0.1);
        if (!is_own && near_distance(name->text, others.items[i]->text) >= 0)
            prior = PRIOR_MISSPELT;
        offer_text(spot, name->span, others.items[i]->text, prior, "call another function");
    }
}

static void append_argument(const Spot *spot, const Node *list, Term term, double prior) {
    const Node *last = last_child(list);
    size_t at = last ? last->span.end : list->span.start + 1;
    if (spot_wants(spot, prior))
        offer_text(spot, (Span){at, at}, WRITE(spot, last ? ", $1" : "$1", term).text, prior, "pass another argument");
}

static void add_argument(const Spot *spot, const Node *list, const Node *definition) {
    size_t given = count_children(list);
    Nodes parameters = definition ? parameters_of(spot, definition) : (Nodes){0};
    for (size_t i = given; spot->spelling->forms[FORM_KEYWORD].pattern && i < parameters.count; i++) {
        const Node *name = declared_name(parameters.items[i]);
        for (size_t j = 0; name && j < spot->simple.count; j++) {
            Term value = spot->simple.items[j];
            const char *as_member = str_format(spot->arena, ".%.*s", STR_ARGS(name->text));
            if (str_equal(value.text, name->text) || str_ends(value.text, as_member))
                append_argument(spot, list, WRITE_FORM(spot, FORM_KEYWORD, term_atom(name->text), value),
                                PRIOR_PASSED_ON);
        }
    }
    if (spot->idioms->type_words || (definition && given >= parameters.count))
        return;
    double base = definition ? PRIOR_ADDED * 4 : PRIOR_ADDED;
    Terms terms = terms_simple(spot, (Type){0}, spot->least / base);
    for (size_t i = 0; i < terms.count; i++)
        append_argument(spot, list, terms.items[i], base * terms.items[i].weight);
}

Span span_of_argument(const Nodes *arguments, size_t index) {
    Span own = arguments->items[index]->span;
    if (index)
        return (Span){arguments->items[index - 1]->span.end, own.end};
    return (Span){own.start, arguments->count > 1 ? arguments->items[1]->span.start : own.end};
}

static void rearrange(const Spot *spot, const Nodes *arguments) {
    for (size_t i = 0; i < arguments->count; i++) {
        const Node *first = arguments->items[i];
        if (!spot->idioms->type_words)
            offer_text(spot, span_of_argument(arguments, i), str_from(""),
                       first->kind == NODE_KEYWORD ? PRIOR_DROPPED * 3 : PRIOR_DROPPED, "drop an argument");
        for (size_t j = i + 1; j < arguments->count && arguments->items[j]->kind != NODE_KEYWORD; j++) {
            const Node *second = arguments->items[j];
            double fit = type_fit_exchanged(spot, first, second);
            const Edit edits[] = {{first->span, second->text}, {second->span, first->text}};
            double prior = PRIOR_SWAPPED * (spot->idioms->type_words ? fit : MAX(fit, 0.3)) / (double)(j - i);
            offer_edits(spot, edits, COUNT(edits), prior, "swap two arguments");
        }
    }
}

static void unwrap(const Spot *spot, const Node *call, const Nodes *arguments) {
    if (call->parent->kind == NODE_STATEMENT || (spot->facts && unit_is(call)))
        return;
    if (call_receiver(call))
        offer_term(spot, call, term_of(spot, call_receiver(call)), PRIOR_UNWRAPPED, "drop a call");
    for (size_t i = 0; i < arguments->count; i++)
        if (arguments->items[i]->kind != NODE_KEYWORD)
            offer_term(spot, call, term_of(spot, arguments->items[i]), PRIOR_UNWRAPPED / (double)arguments->count,
                       "drop a call");
}

void mutate_calls(const Spot *spot) {
    Nodes functions = spot->facts ? (Nodes){0} : callees_known(spot, false);
    Nodes methods = spot->facts ? (Nodes){0} : callees_known(spot, true);
    if (spot->facts) {
        mutate_known_calls(spot);
        mutate_references(spot);
    }
    for (size_t i = 0; i < spot->nodes.count; i++) {
        const Node *call = spot->nodes.items[i];
        const Node *list = node_child(call, ROLE_ARGUMENTS);
        if (call->kind != NODE_CALL || !list || !(call_name(call).len || spot->facts))
            continue;
        const Nodes *known = call_receiver(call) ? &methods : &functions;
        if (!spot->facts)
            change_callee(spot, call, known, list->kind == NODE_ARGUMENTS ? count_children(list) : 1);
        if (list->kind != NODE_ARGUMENTS)
            continue;
        Nodes arguments = children_of(spot->arena, list);
        rearrange(spot, &arguments);
        unwrap(spot, call, &arguments);
        add_argument(spot, list, named(known, call_name(call)));
    }
    Nodes wrappers = those_taking(spot, &functions, 1);
    for (size_t i = 0; i < spot->values.count; i++) {
        const Node *value = spot->values.items[i];
        double prior = PRIOR_WRAPPED / (double)(wrappers.count + 1);
        for (size_t j = 0; j < wrappers.count && !is_literal(value) && spot_wants(spot, prior); j++)
            offer_term(spot, value, WRITE(spot, "$1($2)", term_atom(wrappers.items[j]->text), term_of(spot, value)),
                       prior, "pass it through a function");
    }
}
