#include "learn/words.h"

#include "source/lines.h"
#include "source/nodes.h"
#include "source/tokens.h"
#include "source/units.h"

#include <ctype.h>
#include <string.h>

enum { PART_OF_A_KEYWORD = 1, PARTS_FOR_A_KIND = 32 };

typedef struct {
    Arena *arena, *scratch;
    const Idioms *idioms;
    Str text;
    Map declared;        /* from a name to its latest Word */
    Map others, members; /* from a text to its Word */
    Tokens tokens;
} Reader;

bool words_equal(const Word *a, const Word *b) {
    return a == b || str_equal(a->text, b->text);
}

const Word *word_new(Arena *arena, Str text, Sort sort) {
    Word *word = ARENA_NEW(arena, Word, 1);
    *word = (Word){.text = text, .sort = sort, .reach = {0, SIZE_MAX}};
    return word;
}

static bool is_member(const Node *node) {
    return node->role == ROLE_NAME && node_is(node->parent, NODE_MEMBER);
}

/* The function, class, parameter or declaration that a name is the name of; or NULL. */
static const Node *declaration_of(const Node *name) {
    const Node *part = name;
    while (part->role == ROLE_DECLARATOR || part->role == ROLE_NAME || node_is(part->parent, NODE_PARAMETER)) {
        part = part->parent;
        bool declares = part->kind == NODE_FUNCTION || part->kind == NODE_CLASS || part->kind == NODE_PARAMETER;
        if (declares || part->kind == NODE_EACH)
            return declared_name(part) == name ? part : NULL;
        if (part->kind == NODE_DECLARATION || part->kind == NODE_TYPE_ALIAS)
            return part;
    }
    return name->parent->role == ROLE_PARAMETERS && !node_is(name->parent, NODE_CALL) ? name : NULL;
}

static bool is_scope(const Reader *reader, const Node *node) {
    bool is_nested = node->kind == NODE_BLOCK || node->kind == NODE_FOR || node->kind == NODE_EACH;
    return !node->parent || node->kind == NODE_FUNCTION || (reader->idioms->type_words && is_nested);
}

/* Empty if the node brings nothing into being. */
static Span reach_of(const Reader *reader, const Node *name) {
    const Node *clause = reader->idioms->clauses ? node_above(name, NODE_FUNCTION) : NULL;
    if (clause && name->kind == NODE_NAME)
        return clause->span;
    if (clause && name->role == ROLE_CALLEE && name->parent->role == ROLE_PARAMETERS)
        return (Span){0, reader->text.len};
    if (name->kind != NODE_NAME || is_member(name))
        return (Span){0};
    const Node *declaration = declaration_of(name);
    if (!declaration && (reader->idioms->type_words || !is_target(name)))
        return (Span){0};
    bool is_definition = node_is(declaration, NODE_FUNCTION) || node_is(declaration, NODE_CLASS);
    const Node *scope = is_definition ? declaration->parent : name;
    while (!is_scope(reader, scope))
        scope = scope->parent;
    bool is_local = function_around(name) && !is_definition;
    return (Span){is_local ? name->span.start : scope->span.start, scope->span.end};
}

/* The innermost that reaches the place. */
static Word *find_declared(const Reader *reader, Str name, Span place) {
    Word *found = NULL;
    for (Word *word = map_find(&reader->declared, name); word; word = word->namesake)
        if (span_contains(word->reach, place) && (!found || span_contains(found->reach, word->reach)))
            found = word;
    return found;
}

static void declare(Reader *reader, const Node *name) {
    Span reach = reach_of(reader, name);
    Word **latest = reach.end ? (Word **)map_slot(reader->scratch, &reader->declared, name->text) : NULL;
    if (!latest || (*latest && (*latest)->reach.end == reach.end && span_contains((*latest)->reach, reach)))
        return;
    Word *word = ARENA_NEW(reader->arena, Word, 1);
    *word = (Word){.text = name->text, .is_own = true, .reach = reach, .namesake = *latest};
    *latest = word;
}

static Word *intern(Reader *reader, Map *words, Str text, Sort sort) {
    Word **slot = (Word **)map_slot(reader->scratch, words, text);
    if (!*slot)
        *slot = (Word *)word_new(reader->arena, text, sort);
    return *slot;
}

/* By the tokens on either side. */
static Sort sort_of_name(const Reader *reader, const Node *name) {
    Str after = str_skip(reader->text, name->span.end);
    Str before = reader->tokens.count ? reader->tokens.items[reader->tokens.count - 1].word->text : str_from(" ");
    bool is_declared = name->role == ROLE_DECLARATOR || name->role == ROLE_NAME;
    bool is_called = name->role == ROLE_CALLEE || name->parent->role == ROLE_CALLEE;
    if (is_member(name))
        return is_called ? SORT_METHOD : SORT_FIELD;
    if (name->kind == NODE_TYPE || name->role == ROLE_TYPE || node_is(name->parent, NODE_CLASS))
        return SORT_TYPE;
    if (name->role == ROLE_CALLEE || str_starts(after, "("))
        return SORT_FUNCTION;
    if (str_starts(after, "[") || (is_declared && str_is(before, "]")))
        return SORT_ARRAY;
    bool has_class = is_declared && (isupper((unsigned char)before.data[0]) || str_is(before, ">"));
    return has_class || (name->role == ROLE_VALUE && node_is(name->parent, NODE_MEMBER)) ? SORT_OBJECT : SORT_VALUE;
}

static Word *word_of(Reader *reader, const Node *leaf) {
    bool is_named = leaf->kind == NODE_NAME || leaf->kind == NODE_TYPE || leaf->role == ROLE_CALLEE;
    if (leaf->kind == NODE_NUMBER && !is_named)
        return intern(reader, &reader->others, leaf->text, SORT_NUMBER);
    if (leaf->role == ROLE_OPERATOR || leaf->kind == NODE_NULL || leaf->kind == NODE_BOOL)
        return intern(reader, &reader->others, leaf->text, SORT_SYNTAX);
    if (!is_named)
        return intern(reader, &reader->others, leaf->text, SORT_TEXT);
    Sort sort = sort_of_name(reader, leaf);
    Word *word = is_member(leaf) ? NULL : find_declared(reader, leaf->text, leaf->span);
    if (!word)
        word = intern(reader, is_member(leaf) ? &reader->members : &reader->others, leaf->text, sort);
    word->sort = MAX(word->sort, sort);
    return word;
}

static bool is_sign_byte(char byte) {
    return byte && strchr("+-*=<>!&|^~:\\", byte);
}

/* The length of the comment that `rest` begins with, or 0. Operators are leaves, so these marks can be nothing else. */
static size_t comment_length(Str rest) {
    if (str_starts(rest, "/*"))
        return MIN(str_find(rest, str_from("*/")), rest.len - 2) + 2;
    bool is_to_line_end = str_starts(rest, "#") || str_starts(rest, "//") || str_starts(rest, "%");
    return is_to_line_end ? line_next(rest, 0) : 0;
}

/* What the tree leaves out: keywords, punctuation and comments. */
static void read_gap(Reader *reader, size_t at, size_t end) {
    while (at < end) {
        Str rest = str_slice(reader->text, at, end);
        size_t length = comment_length(rest);
        if (length || isspace((unsigned char)rest.data[0]) || str_starts(rest, "\\\n")) {
            at += MAX(length, 1);
            continue;
        }
        bool is_keyword = is_word_byte(rest.data[0]);
        bool (*goes_on)(char) = is_keyword ? is_word_byte : is_sign_byte;
        for (length = 1; length < rest.len && goes_on(rest.data[0]) && goes_on(rest.data[length]);)
            length++;
        const Word *word = intern(reader, &reader->others, str_slice(rest, 0, length), SORT_SYNTAX);
        LIST_PUSH(reader->arena, &reader->tokens,
                  (Token){word, {at, at + length}, is_keyword ? PART_OF_A_KEYWORD : 0, false});
        at += length;
    }
}

static bool is_one_token(const Node *node) {
    static const NodeKind kinds[] = {NODE_NAME, NODE_TYPE, NODE_ATOM, NODE_NULL, NODE_BOOL, NODE_NUMBER};
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (node->kind == kinds[i])
            return node->size == 1;
    return node->kind == NODE_STRING || node->kind == NODE_CHAR || node->role == ROLE_OPERATOR;
}

static void read_leaf(Reader *reader, const Node *leaf) {
    const Word *word = word_of(reader, leaf);
    bool is_operator = leaf->role == ROLE_OPERATOR;
    unsigned kind = is_operator ? leaf->parent->kind : leaf->kind;
    unsigned part = (kind + 1) * PARTS_FOR_A_KIND + word->sort;
    LIST_PUSH(reader->arena, &reader->tokens, (Token){word, leaf->span, part, is_operator});
}

Tokens words_read(Arena *arena, const Language *language, const SourceFile *source) {
    Arena scratch = {0};
    Reader reader = {.arena = arena, .scratch = &scratch, .idioms = language->idioms, .text = source->text};
    const Node *end = node_end(source->root);
    for (const Node *node = source->root + 1; node < end; node++)
        if (node->size == 1)
            declare(&reader, node);
    size_t at = 0;
    for (const Node *node = source->root + 1; node < end; node++) {
        if (!is_one_token(node) || node->span.start < at || !str_trim(node->text).len)
            continue;
        read_gap(&reader, at, node->span.start);
        read_leaf(&reader, node);
        at = node->span.end;
    }
    read_gap(&reader, at, source->text.len);
    arena_release(&scratch);
    return reader.tokens;
}
