#include "index/outline.h"

#include "source/lines.h"
#include "source/nodes.h"
#include "source/units.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Language *language;
    const SourceFile *source;
    Outline out;
} Outlining;

static void paint(const Outlining *outlining, const Node *node) {
    Field field = FIELD_CODE;
    if (node->kind == NODE_STRING)
        field = is_docstring(node->parent) ? FIELD_PROSE : FIELD_MESSAGE;
    else if (node->kind != NODE_NAME && node->kind != NODE_TYPE && node->kind != NODE_ATOM)
        return;
    memset(outlining->out.fields + node->span.start, field, node->span.end - node->span.start);
}

static unsigned hazards_of(const Node *node) {
    if (node->kind == NODE_ASSERT || (node->kind == NODE_CALL && str_is(call_name(node), "assert")))
        return HAZARD_ASSERTION;
    if (node->kind == NODE_BINARY && (has_operator(node, "/") || has_operator(node, "//")))
        return node_is(node_child(node, ROLE_RIGHT), NODE_NUMBER) ? 0 : HAZARD_DIVISION;
    const Node *index = node->kind == NODE_INDEX ? sole_index(node) : NULL;
    if (!index || index->kind == NODE_STRING)
        return index ? HAZARD_KEY : 0;
    return node_find(index, NODE_NUMBER) ? HAZARD_INDEX : HAZARD_INDEX | HAZARD_KEY;
}

static ElementKind kind_of(const Node *node) {
    if (node->kind == NODE_FUNCTION)
        return ELEMENT_FUNCTION;
    if (node->kind == NODE_CLASS)
        return ELEMENT_CLASS;
    bool is_type = node->kind == NODE_TYPE_ALIAS || (node->kind == NODE_RECORD && node_child(node, ROLE_BODY));
    bool is_variable = node->kind == NODE_STATEMENT || node->kind == NODE_MACRO || node->kind == NODE_DECLARATION;
    if (!(is_type || is_variable) || !unit_is(node) || function_around(node) || node_above(node, NODE_RECORD))
        return ELEMENT_REST;
    if (is_type)
        return ELEMENT_CLASS;
    bool is_prototype = node->kind == NODE_DECLARATION && declared_parameters(node);
    return is_prototype ? ELEMENT_REST : ELEMENT_GLOBAL;
}

/* Empty if the node defines nothing. */
static const char *name_of(const Outlining *outlining, const Node *node, ElementKind kind) {
    Arena *arena = outlining->arena;
    if (node->kind == NODE_TYPE_ALIAS || node->kind == NODE_RECORD) {
        const Node *name = node_child(node, node->kind == NODE_RECORD ? ROLE_NAME : ROLE_DECLARATOR);
        return name && name->size == 1 ? str_copy(arena, name->text).data : "";
    }
    if (kind == ELEMENT_GLOBAL && unit_defines(arena, node).count == 0)
        return "";
    return language_element(arena, outlining->language, node);
}

static uint32_t line_at(const Outlining *outlining, size_t offset) {
    return (uint32_t)source_line_at(outlining->source, offset);
}

static uint32_t body_line(const Outlining *outlining, const Node *node) {
    const Node *first = node_first(node->parent ? node_child(node, ROLE_BODY) : node);
    return is_docstring(first) ? line_at(outlining, first->span.end - 1) + 1 : line_at(outlining, node->span.start);
}

static Element element_of(const Outlining *outlining, const Node *node, ElementKind kind) {
    Str text = outlining->source->text;
    const Node *name = kind == ELEMENT_GLOBAL ? NULL : node_child(node, ROLE_NAME); /* after any annotations */
    Element element = {
        .kind = kind,
        .first_line = line_at(outlining, line_preface(text, line_start(text, node->span.start))),
        .head_line = line_at(outlining, (name ? name : node)->span.start),
        .body_line = body_line(outlining, node),
        .last_line = line_at(outlining, MAX(node->span.end, node->span.start + 1) - 1),
    };
    element.parent = outlining->out.owners[element.head_line];
    return element;
}

/* The clauses of a predicate are one element, and so are overloads that stand together. */
static void add_element(Outlining *outlining, Element element, const char *name) {
    Outline *out = &outlining->out;
    Element *last = &out->elements.items[out->elements.count - 1];
    if (strcmp(out->names.data + last->name, name) == 0) {
        last->last_line = element.last_line;
    } else {
        element.name = (uint32_t)out->names.len;
        element.own_name = term_of_name(name_without_owner(name));
        buf_add(&out->names, (Str){name, strlen(name) + 1});
        LIST_PUSH(outlining->arena, &out->elements, element);
    }
    for (uint32_t line = element.first_line; line <= element.last_line; line++)
        out->owners[line] = (uint32_t)out->elements.count - 1;
}

Outline outline_of(Arena *arena, const Language *language, const SourceFile *source) {
    Outlining outlining = {arena, language, source, {.names = {.arena = arena}}};
    Outline *out = &outlining.out;
    size_t lines = source->line_starts.count;
    out->owners = ARENA_NEW(arena, uint32_t, lines + 2);
    out->fields = ARENA_NEW(arena, uint8_t, source->text.len + 1);
    memset(out->fields, FIELD_PROSE, source->text.len);
    buf_add_char(&out->names, '\0');
    Element rest = {.first_line = 1, .last_line = (uint32_t)lines, .body_line = body_line(&outlining, source->root)};
    LIST_PUSH(arena, &out->elements, rest);
    for (const Node *node = source->root + 1; node < node_end(source->root); node++) {
        paint(&outlining, node);
        ElementKind kind = kind_of(node);
        const char *name = kind == ELEMENT_REST ? "" : name_of(&outlining, node, kind);
        if (name[0])
            add_element(&outlining, element_of(&outlining, node, kind), name);
        unsigned hazards = hazards_of(node);
        if (hazards)
            out->elements.items[out->owners[line_at(&outlining, node->span.start)]].hazards |= hazards;
    }
    return *out;
}
