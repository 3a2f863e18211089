#include "propose/mutations/writing.h"

#include "propose/mutations/types.h"
#include "source/layout.h"
#include "source/lines.h"
#include "source/tokens.h"

#include <string.h>

const Sign *sign_of(const Spot *spot, const Node *node) {
    const Node *own = node_child(node, ROLE_OPERATOR);
    return own ? idioms_sign(spot->idioms, own->text) : NULL;
}

/* A negation that is a word binds as its row says, and otherwise as any prefix does. */
static int grip_of_not(const Spot *spot) {
    Str pattern = str_from(spot->spelling->forms[FORM_NOT].pattern);
    const Sign *word = idioms_sign(spot->idioms, str_cut(&pattern, ' '));
    return word ? word->grip : GRIP_PREFIX;
}

static int grip_of(const Spot *spot, const Node *node) {
    switch (node->kind) {
    case NODE_UNARY:
    case NODE_POINTER:
    case NODE_STEP:
    case NODE_CAST:
    case NODE_SIZE:
        return GRIP_PREFIX;
    case NODE_NOT:
        return grip_of_not(spot);
    case NODE_BINARY:
    case NODE_COMPARE:
    case NODE_LOGICAL:
        return sign_of(spot, node) ? sign_of(spot, node)->grip : GRIP_CHOICE;
    case NODE_CHOICE:
    case NODE_LAMBDA:
        return GRIP_CHOICE;
    case NODE_TUPLE:
        return str_starts(node->text, "(") && str_ends(node->text, ")") ? GRIP_ATOM : GRIP_BARE;
    case NODE_ASSIGN:
    case NODE_UPDATE:
    case NODE_YIELD:
    case NODE_OTHER:
        return unit_is(node) ? GRIP_ATOM : GRIP_BARE;
    default:
        return GRIP_ATOM;
    }
}

bool is_constant_name(const Spot *spot, const Node *node) {
    if (!spot->facts)
        return false;
    if (node->kind == NODE_MEMBER)
        return type_of(spot, node_first(node)).is_class;
    const Term *variable = node->kind == NODE_NAME ? map_find(&spot->variables, node->text) : NULL;
    return variable && !variable->is_assignable;
}

bool term_is_new_object(Term term) {
    return term.text.data && str_starts(term.text, "new ");
}

Term term_of(const Spot *spot, const Node *node) {
    bool is_place = node->kind == NODE_NAME || node->kind == NODE_MEMBER || sole_index(node) ||
                    (node->kind == NODE_POINTER && has_operator(node, "*"));
    return (Term){node->text, grip_of(spot, node), type_of(spot, node), 1, is_place, false};
}

Term term_atom(Str text) {
    return (Term){.text = text, .weight = 1};
}

static int grip_beside(const Sign *sign, bool is_left) {
    bool chains =
        sign->class == SIGN_LOGIC || (is_left && (sign->class == SIGN_ARITHMETIC || sign->class == SIGN_BITS));
    return chains ? sign->grip : sign->grip - 1;
}

int grip_around(const Spot *spot, const Node *node) {
    const Node *parent = node->parent;
    switch (parent->kind) {
    case NODE_BINARY:
    case NODE_COMPARE:
    case NODE_LOGICAL:
        return sign_of(spot, parent) ? grip_beside(sign_of(spot, parent), node == node_first(parent)) : GRIP_ATOM;
    case NODE_NOT:
    case NODE_UNARY:
    case NODE_POINTER:
    case NODE_CAST:
    case NODE_SIZE:
        return grip_of(spot, parent);
    case NODE_INDEX:
        return node->role == ROLE_VALUE ? GRIP_ATOM : GRIP_BARE;
    case NODE_MEMBER:
    case NODE_CALL:
    case NODE_STEP:
    case NODE_SPREAD:
        return GRIP_ATOM;
    case NODE_CHOICE:
    case NODE_EACH:
    case NODE_FILTER:
        return GRIP_CHOICE - 1;
    case NODE_STATEMENT:
    case NODE_RETURN:
    case NODE_GROUP:
    case NODE_ASSIGN:
    case NODE_FOR:
        return GRIP_BARE;
    default:
        return GRIP_CHOICE;
    }
}

Str term_within(const Spot *spot, Term term, int loosest) {
    return term.grip > loosest ? str_from(str_format(spot->arena, "(%.*s)", STR_ARGS(term.text))) : term.text;
}

static Str word_before(const char *pattern, const char *at) {
    if (at == pattern || at[-1] != ' ')
        return str_from("");
    const char *start = at - 1;
    while (start > pattern && start[-1] != ' ')
        start--;
    return (Str){start, (size_t)(at - 1 - start)};
}

static Str word_after(const char *at) {
    return *at == ' ' ? (Str){at + 1, strcspn(at + 1, " ")} : str_from("");
}

/* `hole` points at its `$`. */
static int grip_at_hole(const Spot *spot, const char *pattern, const char *hole) {
    const char *after = hole + 2;
    if (*after && strchr(".[(+-", *after))
        return GRIP_ATOM;
    if (hole > pattern && strchr("-!*&~)", hole[-1]))
        return GRIP_PREFIX;
    const Sign *left = idioms_sign(spot->idioms, word_before(pattern, hole));
    const Sign *right = idioms_sign(spot->idioms, word_after(after));
    return MIN(left ? grip_beside(left, false) : GRIP_CHOICE, right ? grip_beside(right, true) : GRIP_CHOICE);
}

static int grip_of_pattern(const Spot *spot, const char *pattern) {
    bool has_prefix = strchr("-!*&~+", pattern[0]) || (pattern[0] == '(' && pattern[1] != '$');
    int grip = has_prefix ? GRIP_PREFIX : GRIP_ATOM;
    long depth = 0;
    for (const char *at = pattern; *at; at++) {
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        bool starts_word = at == pattern || at[-1] == ' ';
        const Sign *sign = depth == 0 && starts_word ? idioms_sign(spot->idioms, (Str){at, strcspn(at, " ")}) : NULL;
        grip = MAX(grip, sign ? sign->grip : GRIP_ATOM);
    }
    return grip;
}

Term write_pattern(const Spot *spot, const char *pattern, const Term holes[MOST_HOLES]) {
    if (strcmp(pattern, "$1") == 0)
        return holes[0];
    Buf out = {.arena = spot->arena};
    Str text = spot->source->text;
    for (const char *at = pattern; *at; at++) {
        if (*at == '$') {
            buf_add(&out, term_within(spot, holes[at[1] - '1'], grip_at_hole(spot, pattern, at)));
            at++;
        } else if (*at == '\n') {
            buf_add(&out, layout_new_line(spot->arena, text, spot->unit->span.start));
        } else {
            buf_add(&out, *at == '\t' ? layout_step(spot->source->root, text, spot->unit) : (Str){at, 1});
        }
    }
    return (Term){.text = buf_str(&out), .grip = grip_of_pattern(spot, pattern), .weight = 1};
}

Str write_plain(const Spot *spot, FormName form) {
    return str_from(spot->spelling->forms[form].pattern);
}

static bool is_imported(const Spot *spot, const char *package, const char *name) {
    return str_contains(spot->source->text, str_from(str_format(spot->arena, "%s.%s;", package, name))) ||
           str_contains(spot->source->text, str_from(str_format(spot->arena, "%s.*;", package)));
}

Str write_qualified(const Spot *spot, Str code) {
    for (const char *const *pair = spot->idioms->packages; pair && pair[0]; pair += 2) {
        if (!str_contains(code, str_from(pair[0])) || is_imported(spot, pair[1], pair[0]))
            continue;
        Buf out = {.arena = spot->arena};
        StrList tokens = tokens_of(spot->arena, code);
        for (size_t i = 0; i < tokens.count; i++) {
            if (str_is(tokens.items[i], pair[0]) && !(i && str_is(tokens.items[i - 1], ".")))
                buf_format(&out, "%s.", pair[1]);
            buf_add(&out, tokens.items[i]);
        }
        code = buf_str(&out);
    }
    return code;
}

Term write_negation(const Spot *spot, const Node *test) {
    const Sign *sign = test->kind == NODE_COMPARE && count_children(test) == 3 ? sign_of(spot, test) : NULL;
    if (test->kind == NODE_NOT && last_child(test))
        return term_of(spot, without_parentheses(last_child(test)));
    if (!sign || !sign->opposite)
        return WRITE_FORM(spot, FORM_NOT, term_of(spot, test));
    const char *pattern = str_format(spot->arena, "$1 %s $2", sign->opposite);
    return WRITE(spot, pattern, term_of(spot, node_first(test)), term_of(spot, last_child(test)));
}
