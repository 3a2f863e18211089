/* The reader's nodes as the common tree.
 *
 *     a clause          FUNCTION: its head as PARAMETERS; for a rule, the neck as OPERATOR and a BLOCK as BODY
 *     a directive       DECLARATION: VALUE
 *     goals, with `,`   BLOCK; it is also each goal argument of findall/3 and its like
 *     `;` and `->`      LOGICAL: a BLOCK as LEFT, OPERATOR, a BLOCK as RIGHT
 *     `\+`              NOT: OPERATOR, a BLOCK
 *     ( ) and { }       GROUP and SET: a BLOCK around goals, and otherwise a term
 *     a compound        CALL: CALLEE, then each of the ARGUMENTS; or BINARY or UNARY
 *     a list            LIST: ARGUMENTS, then any tail as RIGHT
 *     a variable        NAME */
#include "base/json.h"
#include "base/text.h"
#include "lang/prolog/prolog.h"
#include "lang/prolog/reader.h"

#include <string.h>

enum { DEPTH, KIND, ROLE, START, END };

static const KindRule kinds[] = {
    {"clause", NODE_FUNCTION}, {"directive", NODE_DECLARATION},
    {"error", NODE_ERROR},     {"block", NODE_BLOCK},
    {"control", NODE_LOGICAL}, {"not", NODE_NOT},
    {"group", NODE_GROUP},     {"braces", NODE_SET},
    {"call", NODE_CALL},       {"infix", NODE_BINARY},
    {"prefix", NODE_UNARY},    {"list", NODE_LIST},
    {"variable", NODE_NAME},   {"atom", NODE_ATOM},
    {"number", NODE_NUMBER},   {"string", NODE_STRING},
};

static const RoleRule roles[] = {
    {"head", ROLE_PARAMETERS},   {"body", ROLE_BODY},     {"condition", ROLE_CONDITION},
    {"operator", ROLE_OPERATOR}, {"left", ROLE_LEFT},     {"right", ROLE_RIGHT},
    {"value", ROLE_VALUE},       {"callee", ROLE_CALLEE}, {"argument", ROLE_ARGUMENTS},
};

static NodeKind kind_named(const char *name) {
    for (size_t i = 0; name && i < COUNT(kinds); i++)
        if (strcmp(kinds[i].type, name) == 0)
            return kinds[i].kind;
    return NODE_OTHER;
}

static Role role_named(const char *name) {
    for (size_t i = 0; name && i < COUNT(roles); i++)
        if (strcmp(roles[i].field, name) == 0)
            return roles[i].role;
    return ROLE_NONE;
}

/* Where each character begins, and where the last ends. The reader takes what is not UTF-8 a byte at a time. */
static Indexes character_offsets(Arena *arena, Str source, size_t characters) {
    Indexes offsets = {0};
    for (Str rest = source; rest.len;) {
        LIST_PUSH(arena, &offsets, source.len - rest.len);
        if (characters == source.len)
            rest = str_skip(rest, 1);
        else
            text_next_char(&rest);
    }
    LIST_PUSH(arena, &offsets, source.len);
    return offsets;
}

static Node node_from(const json_t *row, Str source, const Indexes *offsets) {
    Span span = {offsets->items[MIN(json_size_in(row, START), offsets->count - 1)],
                 offsets->items[MIN(json_size_in(row, END), offsets->count - 1)]};
    span = span_trimmed(source, span);
    return (Node){.kind = kind_named(json_string_value(json_array_get(row, KIND))),
                  .role = role_named(json_string_value(json_array_get(row, ROLE))),
                  .span = span,
                  .text = str_slice(source, span.start, span.end),
                  .size = 1};
}

static const Node *unread_tree(Arena *arena, Str source) {
    Node *nodes = ARENA_NEW(arena, Node, 2);
    nodes[0] = (Node){.kind = NODE_FILE, .span = {0, source.len}, .text = source, .size = 2};
    nodes[1] = (Node){.kind = NODE_ERROR, .span = {0, source.len}, .text = source, .parent = nodes, .size = 1};
    return nodes;
}

static const Node *read_tree(void *self, Arena *arena, Str source) {
    json_t *reply = reader_ask(self, "parse", source);
    if (!reply)
        return unread_tree(arena, source);
    const json_t *rows = json_object_get(reply, "nodes");
    Arena scratch = {0};
    Indexes offsets = character_offsets(&scratch, source, (size_t)json_count_at(reply, "characters"));
    Node *nodes = ARENA_NEW(arena, Node, json_array_size(rows) + 1);
    nodes[0] = (Node){.kind = NODE_FILE, .span = {0, source.len}, .text = source, .size = 1};
    Node *last = nodes;
    for (size_t i = 0, last_depth = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        size_t depth = json_size_in(row, DEPTH);
        if (depth > TREE_MOST_DEPTH)
            continue;
        Node node = node_from(row, source, &offsets);
        node.kind = depth < TREE_MOST_DEPTH ? node.kind : NODE_OTHER;
        for (node.parent = last; last_depth >= depth && node.parent->parent; last_depth--)
            node.parent = node.parent->parent;
        last_depth++;
        *++last = node;
    }
    for (; last > nodes; last--)
        last->parent->size += last->size;
    arena_release(&scratch);
    json_decref(reply);
    return nodes;
}

static size_t count_errors(void *self, Str source) {
    json_t *reply = reader_ask(self, "check", source);
    size_t count = reply ? (size_t)json_integer_value(json_object_get(reply, "errors")) : 1;
    json_decref(reply);
    return count;
}

static void close_reader(void *self) {
    reader_stop(self);
}

const Grammar *prolog_open_grammar(Arena *arena, const TestPlan *plan) {
    Reader *reader = ARENA_NEW(arena, Reader, 1);
    reader->plan = plan;
    Grammar *grammar = ARENA_NEW(arena, Grammar, 1);
    *grammar = (Grammar){.self = reader, .read = read_tree, .close = close_reader, .count_errors = count_errors};
    return grammar;
}
