#include "propose/clauses/terms.h"

#include "source/tokens.h"

#include <ctype.h>

const Node *term_functor(const Node *term) {
    if (node_is(term, NODE_CALL))
        return node_first(term);
    if (node_is(term, NODE_BINARY) || node_is(term, NODE_UNARY))
        return node_child(term, ROLE_OPERATOR);
    return node_is(term, NODE_ATOM) ? term : NULL;
}

static bool is_functor(const Node *node) {
    return node->role == ROLE_CALLEE || node->role == ROLE_OPERATOR;
}

Nodes term_arguments(Arena *arena, const Node *term) {
    Nodes arguments = {0};
    for (const Node *child = node_first(term); child; child = node_next(child))
        if (!is_functor(child))
            LIST_PUSH(arena, &arguments, child);
    return arguments;
}

size_t term_arity(const Node *term) {
    return term_functor(term) && term->kind != NODE_ATOM ? count_children(term) - 1 : 0;
}

bool term_is(const Node *term, const char *name, size_t arity) {
    const Node *functor = term_functor(term);
    return functor && str_is(functor->text, name) && term_arity(term) == arity;
}

bool term_is_data(const Node *node) {
    return !is_functor(node) && !is_goal(node) && node->role != ROLE_PARAMETERS && node->kind != NODE_BLOCK &&
           node->parent->kind != NODE_FILE;
}

bool term_is_anonymous(const Node *node) {
    return node_is(node, NODE_NAME) && str_is(node->text, "_");
}

bool term_is_empty_list(const Node *node) {
    return node_is(node, NODE_LIST) && node->size == 1;
}

bool term_mentions(const Node *term, Str variable) {
    for (const Node *node = term; node < node_end(term); node++)
        if (node->kind == NODE_NAME && str_equal(node->text, variable))
            return true;
    return false;
}

bool is_goal(const Node *node) {
    return node && node_is(node->parent, NODE_BLOCK);
}

bool is_simple_goal(const Node *node) {
    return is_goal(node) && term_functor(node) && !is_cut(node);
}

bool is_cut(const Node *node) {
    return node_is(node, NODE_ATOM) && str_is(node->text, "!");
}

bool is_in_grammar(const Node *node) {
    const Node *clause = node->kind == NODE_FUNCTION ? node : node_above(node, NODE_FUNCTION);
    return clause && has_operator(clause, "-->") && !node_above(node, NODE_SET);
}

const Sign *operator_of(const Idioms *idioms, const Node *term) {
    return node_is(term, NODE_BINARY) ? idioms_sign(idioms, term_functor(term)->text) : NULL;
}

bool is_evaluated(const Idioms *idioms, const Node *term) {
    if (!term_is_data(term))
        return false;
    while (term_is_data(term->parent) && term->parent->kind != NODE_LIST)
        term = term->parent;
    const Sign *sign = is_goal(term->parent) ? operator_of(idioms, term->parent) : NULL;
    return sign && (sign->class == SIGN_ORDER || (sign->class == SIGN_OTHER && term->role == ROLE_RIGHT));
}

int grip_of(const Idioms *idioms, const Node *term) {
    const Sign *sign = operator_of(idioms, term);
    if (sign)
        return sign->grip;
    if (term->kind == NODE_BINARY)
        return GRIP_CHOICE;
    return term->kind == NODE_UNARY ? GRIP_PREFIX : GRIP_ATOM;
}

int grip_at(const Idioms *idioms, const Node *place) {
    const Node *parent = place->parent;
    if (parent->kind == NODE_UNARY)
        return GRIP_ATOM;
    const Sign *sign = operator_of(idioms, parent);
    if (sign)
        return place->role == ROLE_LEFT ? sign->grip : sign->grip - 1;
    return parent->kind == NODE_BINARY ? GRIP_PREFIX : GRIP_BARE;
}

Str text_within(Arena *arena, Str text, int grip, int loosest) {
    return grip > loosest ? str_from(str_format(arena, "(%.*s)", STR_ARGS(text))) : text;
}

static size_t past(Str text, size_t from, const char *ending) {
    size_t found = str_find(str_skip(text, from), str_from(ending));
    return found == SIZE_MAX ? text.len : from + found + str_from(ending).len;
}

static size_t token_end(Str text, size_t at) {
    Str rest = str_skip(text, at);
    char first = rest.data[0];
    size_t end = at + 1;
    if (first == '%')
        return past(text, at, "\n");
    if (str_starts(rest, "/*"))
        return past(text, at, "*/");
    if (str_starts(rest, "0'"))
        return MIN(at + sizeof "0'c" - 1 + str_starts(rest, "0'\\"), text.len);
    if (first == '\'' || first == '"' || first == '`') {
        while (end < text.len && text.data[end] != first)
            end += text.data[end] == '\\' ? 2 : 1;
        return MIN(end + 1, text.len);
    }
    while (is_word_byte(first) && end < text.len && is_word_byte(text.data[end]))
        end++;
    return end;
}

Spans variables_in(Arena *arena, Str text) {
    Spans variables = {0};
    for (size_t at = 0, end = 0; at < text.len; at = end) {
        end = token_end(text, at);
        if (isupper((unsigned char)text.data[at]) || text.data[at] == '_')
            LIST_PUSH(arena, &variables, (Span){at, end});
    }
    return variables;
}

Spans singletons_in(Arena *arena, Str text) {
    Spans all = variables_in(arena, text);
    Spans singletons = {0};
    for (const Span *own = all.items; own < all.items + all.count; own++) {
        Str name = str_slice(text, own->start, own->end);
        size_t uses = 0;
        for (const Span *other = all.items; other < all.items + all.count && uses < 2; other++)
            uses += str_equal(name, str_slice(text, other->start, other->end));
        if (uses == 1 && name.data[0] != '_')
            LIST_PUSH(arena, &singletons, *own);
    }
    return singletons;
}
