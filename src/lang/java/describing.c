/* The reply to `describe`, as Facts. docs/protocol.md has its rows. */
#include "base/json.h"
#include "lang/java/worker.h"
#include "probe/message.h"

typedef struct {
    Arena *arena;
    Facts *facts;
} Reader;

static bool flag_at(const json_t *row, size_t index) {
    return json_is_true(json_array_get(row, index));
}

static Str text_at(const Reader *reader, const json_t *row, size_t index) {
    const json_t *text = json_array_get(row, index);
    return str_copy(reader->arena, (Str){json_string_value(text), json_string_length(text)});
}

/* The tests run in the same process as what wrote this, so a number may be any. */
static TypeFacts *facts_at(const Reader *reader, const json_t *row, size_t index) {
    return &reader->facts->types.items[MIN(json_size_in(row, index), reader->facts->types.count - 1)];
}

static Span span_of(const json_t *row) {
    return (Span){json_size_in(row, 0), json_size_in(row, 1)};
}

static Member read_member(const Reader *reader, const json_t *row) {
    Str traits = text_at(reader, row, 2);
    Member member = {.name = text_at(reader, row, 0),
                     .type = facts_at(reader, row, 1)->type,
                     .is_method = str_contains(traits, str_from("method")),
                     .is_static = str_contains(traits, str_from("static")),
                     .is_final = str_contains(traits, str_from("final")),
                     .is_standard = str_contains(traits, str_from("standard"))};
    const json_t *parameters = json_array_get(row, 3);
    for (size_t i = 0; i < json_array_size(parameters); i++)
        LIST_PUSH(reader->arena, &member.parameters, facts_at(reader, parameters, i));
    return member;
}

static void read_type(const Reader *reader, const json_t *row, TypeFacts *out) {
    enum { NAME, KIND, MAY_BE_NULL, ITEM, TAKERS };
    out->type =
        (Type){.kind = message_kind(json_array_get(row, KIND)), .name = text_at(reader, row, NAME), .facts = out};
    if (json_integer_value(json_array_get(row, ITEM)) >= 0)
        out->type.item = &facts_at(reader, row, ITEM)->type;
    out->may_be_null = flag_at(row, MAY_BE_NULL);
    out->takers = ARENA_NEW(reader->arena, bool, reader->facts->types.count);
    const json_t *takers = json_array_get(row, TAKERS);
    for (size_t i = 0; i < json_array_size(takers); i++)
        out->takers[facts_at(reader, takers, i)->number] = true;
}

static void read_types(const Reader *reader, const json_t *rows) {
    enum { MEMBERS = 5 };
    Facts *facts = reader->facts;
    for (size_t i = 0; i < json_array_size(rows); i++)
        LIST_PUSH(reader->arena, &facts->types, (TypeFacts){.number = i});
    for (size_t i = 0; i < facts->types.count; i++)
        read_type(reader, json_array_get(rows, i), &facts->types.items[i]);
    for (size_t i = 0; i < facts->types.count; i++) {
        const json_t *members = json_array_get(json_array_get(rows, i), MEMBERS);
        for (size_t j = 0; j < json_array_size(members); j++)
            LIST_PUSH(reader->arena, &facts->types.items[i].members, read_member(reader, json_array_get(members, j)));
    }
}

static void read_expression(const Reader *reader, const json_t *row) {
    Span *span = ARENA_NEW(reader->arena, Span, 1);
    Type *type = ARENA_NEW(reader->arena, Type, 1);
    *span = span_of(row);
    *type = facts_at(reader, row, 2)->type;
    type->bound = facts_at(reader, row, 3);
    type->is_class = flag_at(row, 4);
    *map_slot(reader->arena, &reader->facts->expressions, (Str){(const char *)span, sizeof *span}) = type;
}

const Facts *java_read_facts(Arena *arena, const json_t *reply) {
    Reader reader = {arena, ARENA_NEW(arena, Facts, 1)};
    Facts *facts = reader.facts;
    read_types(&reader, json_object_get(reply, "types"));
    if (facts->types.count == 0)
        return NULL;
    size_t i = 0;
    const json_t *row = NULL;
    json_array_foreach(json_object_get(reply, "expressions"), i, row) {
        read_expression(&reader, row);
    }
    json_array_foreach(json_object_get(reply, "variables"), i, row) {
        LocalFacts local = {span_of(row), text_at(&reader, row, 3), facts_at(&reader, row, 2)->type, flag_at(row, 4)};
        LIST_PUSH(arena, &facts->locals, local);
    }
    json_array_foreach(json_object_get(reply, "regions"), i, row) {
        LIST_PUSH(arena, &facts->regions, (Region){span_of(row), facts_at(&reader, row, 2)->type, flag_at(row, 3)});
    }
    return facts;
}
