#include "propose/mutations/types.h"

#include <ctype.h>
#include <string.h>

enum { MOST_DEPTH = 12 };

/* How well one type stands for another: where one is not known, where both are numbers or both sequences, and where
 * they differ in a language that allows that. */
static const double FIT_UNKNOWN = 0.3;
static const double FIT_RELATED = 0.3;
static const double FIT_UNLIKE = 0.02;
/* And where a compiler says that it can be assigned, and they are alike in kind. */
static const double FIT_SAME_KIND = 0.7;

typedef LIST(const Sighting *) Sightings;

static const char *sighting_key(Arena *arena, const char *owner, long line) {
    return str_format(arena, "%ld %s", line, owner);
}

void types_index_sightings(Pantry *pantry) {
    const Evidence *evidence = pantry->task->evidence;
    for (size_t i = 0; i < evidence->sightings.count; i++) {
        const Sighting *seen = &evidence->sightings.items[i];
        void **slot =
            map_slot(pantry->arena, &pantry->sightings, str_from(sighting_key(pantry->arena, seen->owner, seen->line)));
        if (!*slot)
            *slot = ARENA_NEW(pantry->arena, Sightings, 1);
        LIST_PUSH(pantry->arena, (Sightings *)*slot, seen);
    }
}

/* A name that several tests saw has the fullest of its types. */
static Members sighted(const Spot *spot, const char *owner, long line) {
    const Sightings *all = map_find(&spot->pantry->sightings, str_from(sighting_key(spot->arena, owner, line)));
    Members members = {0};
    for (size_t i = 0; all && i < all->count; i++) {
        Member seen = {.name = str_from(all->items[i]->name), .type = all->items[i]->type};
        size_t at = 0;
        while (at < members.count && !str_equal(members.items[at].name, seen.name))
            at++;
        if (at == members.count)
            LIST_PUSH(spot->arena, &members, seen);
        else if (members.items[at].type.kind == VALUE_NONE || (seen.type.item && !members.items[at].type.item))
            members.items[at] = seen;
    }
    return members;
}

static Type member_type(const Members *members, Str name) {
    for (size_t i = 0; i < members->count; i++)
        if (str_equal(members->items[i].name, name) && members->items[i].type.kind != VALUE_NONE)
            return members->items[i].type;
    return (Type){0};
}

static Type holding(const Spot *spot, ValueKind kind, Type item) {
    Type *kept = ARENA_NEW(spot->arena, Type, 1);
    *kept = item;
    return (Type){.kind = kind, .item = kept};
}

Type type_item(Type type) {
    if (type.kind == VALUE_STR && !type.item)
        return type;
    return type.item ? *type.item : (Type){0};
}

bool type_is_known(Type type) {
    return type.kind != VALUE_OBJECT || type.name.len;
}

bool type_is_number(Type type) {
    return type.kind == VALUE_INT || type.kind == VALUE_FLOAT || type.kind == VALUE_CHAR;
}

static Type declared(const Spot *spot, const Node *declarator, int depth);

static Type named_type(const Spot *spot, const Node *type, int depth) {
    if (!type || depth > MOST_DEPTH)
        return (Type){0};
    if (type->kind == NODE_RECORD)
        return (Type){.name = record_key(type)};
    const Global *alias = type->kind == NODE_NAME ? map_find(&spot->globals->by_name, type->text) : NULL;
    if (alias)
        return declared(spot, alias->name, depth + 1);
    for (const NamedKind *word = spot->idioms->type_words; type->kind != NODE_NAME && word->name; word++)
        if (type->kind == NODE_TYPE ? str_is(type->text, word->name) : str_contains(type->text, str_from(word->name)))
            return (Type){.kind = word->kind};
    return (Type){.name = type->text};
}

/* A declarator reads from its name outwards. */
static Type declared(const Spot *spot, const Node *declarator, int depth) {
    const Node *parent = declarator->parent;
    switch (parent->kind) {
    case NODE_POINTER_TO:
        return holding(spot, VALUE_POINTER, declared(spot, parent, depth));
    case NODE_ARRAY_OF:
        return holding(spot, node_above(parent, NODE_PARAMETER) ? VALUE_POINTER : VALUE_LIST,
                       declared(spot, parent, depth));
    case NODE_SIGNATURE:
        return holding(spot, VALUE_CALLABLE, declared(spot, parent, depth));
    case NODE_GROUP:
    case NODE_INITIALISED:
        return declared(spot, parent, depth);
    case NODE_ENUMERATOR:
        return (Type){.kind = VALUE_INT};
    default:
        return named_type(spot, node_child(parent, ROLE_TYPE), depth);
    }
}

static Type type_within(const Spot *spot, const Node *node, int depth);

static Type defined_within(const Spot *spot, const Node *name, int depth) {
    const Node *parent = name->parent;
    if (spot->idioms->type_words && name->role != ROLE_LEFT && name->role != ROLE_CALLEE)
        return declared(spot, name, 0);
    if (name->role == ROLE_CALLEE || (name->role == ROLE_NAME && parent->kind != NODE_PARAMETER))
        return (Type){.kind = VALUE_CALLABLE};
    const Node *function = node_above(name, NODE_FUNCTION);
    if (function) {
        const Node *whole =
            function->parent->kind == NODE_OTHER ? function->parent : function; /* with its decorators */
        Members seen = sighted(spot, spot->source->name, source_line_at(spot->source, whole->span.start));
        if (type_is_known(member_type(&seen, name->text)))
            return member_type(&seen, name->text);
    }
    const Node *value = node_child(parent, parent->kind == NODE_PARAMETER ? ROLE_VALUE : ROLE_RIGHT);
    Type type = type_within(spot, value, depth);
    if (type.kind == VALUE_NONE)
        return (Type){0};
    return parent->kind == NODE_EACH ? type_item(type) : type;
}

Type type_defined(const Spot *spot, const Node *name) {
    return defined_within(spot, name, 0);
}

static Members fields_of(const Spot *spot, Type type) {
    Members fields = {0};
    for (const Member *each = type.facts->members.items; each < type.facts->members.items + type.facts->members.count;
         each++)
        if (!each->is_method && each->is_static == type.is_class)
            LIST_PUSH(spot->arena, &fields, *each);
    return fields;
}

Members type_members(const Spot *spot, Type type) {
    if (type.facts)
        return fields_of(spot, type);
    if (!spot->idioms->type_words)
        return type.name.len ? sighted(spot, str_copy(spot->arena, type.name).data, 0) : (Members){0};
    Str name = (type.kind == VALUE_POINTER ? type_item(type) : type).name;
    const Node *body = name.len ? node_child(map_find(&spot->globals->records, name), ROLE_BODY) : NULL;
    Members members = {0};
    for (const Node *field = node_first(body); field; field = node_next(field)) {
        Nodes names = unit_defines(spot->arena, field);
        for (size_t i = 0; i < names.count; i++)
            LIST_PUSH(spot->arena, &members,
                      (Member){.name = names.items[i]->text, .type = declared(spot, names.items[i], 0)});
    }
    return members;
}

static Type type_of_call(const Spot *spot, const Node *call, int depth) {
    const Global *own = call_receiver(call) ? NULL : map_find(&spot->globals->by_name, call_name(call));
    if (own && spot->idioms->type_words)
        return type_item(defined_within(spot, own->name, depth));
    if (own && own->name->parent->kind == NODE_CLASS)
        return (Type){.name = own->name->text};
    return (Type){.kind = own ? VALUE_OBJECT : spelling_kind(spot->spelling->converters, call_name(call))};
}

static Type type_of_number(Str text) {
    bool is_hexadecimal = str_starts(text, "0x") || str_starts(text, "0X");
    bool has_fraction = memchr(text.data, '.', text.len) || (!is_hexadecimal && memchr(text.data, 'e', text.len));
    return (Type){.kind = has_fraction ? VALUE_FLOAT : VALUE_INT};
}

/* NULL unless a compiler has told it. */
static const Type *told_type(const Spot *spot, const Node *node) {
    return spot->facts && node_within(node, spot->source->root) ? facts_type_at(spot->facts, node->span) : NULL;
}

static Type type_of_arithmetic(const Spot *spot, const Node *node, int depth) {
    Type left = type_within(spot, node_first(node), depth);
    Type right = type_within(spot, last_child(node), depth);
    if (type_is_number(left) && type_is_number(right)) {
        bool is_exact_division = !spot->idioms->type_words && has_operator(node, "/");
        bool has_fraction = left.kind == VALUE_FLOAT || right.kind == VALUE_FLOAT || is_exact_division;
        return (Type){.kind = has_fraction ? VALUE_FLOAT : VALUE_INT};
    }
    if (left.kind == VALUE_POINTER && right.kind == VALUE_POINTER)
        return (Type){.kind = VALUE_INT};
    return type_is_known(left) && !(type_is_number(left) && type_is_known(right)) ? left : right;
}

static Type type_of_cast(const Spot *spot, const Node *cast) {
    const Node *type = node_child(cast, ROLE_TYPE);
    Type base = named_type(spot, node_child(type, ROLE_TYPE), 0);
    return node_find(type, NODE_POINTER_TO) ? holding(spot, VALUE_POINTER, base) : base;
}

static Type type_within(const Spot *spot, const Node *node, int depth) {
    if (!node || ++depth > MOST_DEPTH)
        return (Type){0};
    if (told_type(spot, node))
        return *told_type(spot, node);
    const Node *operand = node_child(node, ROLE_VALUE);
    switch (node->kind) {
    case NODE_NAME: {
        const Term *variable = map_find(&spot->variables, node->text);
        return variable ? variable->type : (Type){0};
    }
    case NODE_MEMBER: {
        Members members = type_members(spot, type_within(spot, operand, depth));
        return member_type(&members, last_child(node)->text);
    }
    case NODE_INDEX:
        return node_is(node_child(node, ROLE_INDEX), NODE_SLICE) ? type_within(spot, operand, depth)
                                                                 : type_item(type_within(spot, operand, depth));
    case NODE_POINTER:
        return has_operator(node, "*") ? type_item(type_within(spot, operand, depth))
                                       : holding(spot, VALUE_POINTER, type_within(spot, operand, depth));
    case NODE_CALL:
        return type_of_call(spot, node, depth);
    case NODE_CAST:
        return type_of_cast(spot, node);
    case NODE_BINARY:
        return type_of_arithmetic(spot, node, depth);
    case NODE_UNARY:
    case NODE_STEP:
        return type_within(spot, operand, depth);
    case NODE_GROUP:
    case NODE_ASSIGN:
    case NODE_UPDATE:
        return type_within(spot, node_first(node), depth);
    case NODE_CHOICE:
        return type_within(spot, last_child(node), depth);
    case NODE_COMPARE:
    case NODE_LOGICAL:
    case NODE_NOT:
    case NODE_BOOL:
        return (Type){.kind = VALUE_BOOL};
    case NODE_NUMBER:
        return type_of_number(node->text);
    case NODE_SIZE:
        return (Type){.kind = VALUE_INT};
    case NODE_CHAR:
        return (Type){.kind = VALUE_CHAR};
    case NODE_STRING:
        return spot->idioms->type_words ? holding(spot, VALUE_STR, (Type){.kind = VALUE_CHAR})
                                        : (Type){.kind = VALUE_STR};
    case NODE_NULL:
        return (Type){.kind = VALUE_NONE};
    case NODE_LIST:
        return holding(spot, VALUE_LIST, type_within(spot, node_first(node), depth));
    case NODE_COMPREHENSION:
        return (Type){.kind = str_starts(node->text, "{") ? VALUE_DICT : VALUE_LIST};
    case NODE_TUPLE:
        return (Type){.kind = VALUE_TUPLE};
    case NODE_SET:
        return (Type){.kind = VALUE_SET};
    case NODE_DICT:
        return (Type){.kind = VALUE_DICT};
    default:
        return (Type){0};
    }
}

Type type_of(const Spot *spot, const Node *node) {
    return type_within(spot, node, 0);
}

Type type_returned(const Spot *spot) {
    const Node *function = spot->function;
    if (node_is(node_child(function, ROLE_TYPE), NODE_TYPE) || spot->facts) {
        const Node *type = node_child(function, ROLE_TYPE);
        return !type                   ? (Type){.kind = VALUE_NONE}
               : told_type(spot, type) ? told_type(spot, type)->facts->type
                                       : named_type(spot, type, 0);
    }
    if (spot->idioms->type_words)
        return declared_name(function) ? type_item(type_defined(spot, declared_name(function))) : (Type){0};
    bool gives_a_value = false;
    for (const Node *node = function; node < node_end(function); node++) {
        const Node *value = node->kind == NODE_RETURN && function_around(node) == function ? node_first(node) : NULL;
        Type type = type_of(spot, value);
        if (type_is_known(type) && type.kind != VALUE_NONE)
            return type;
        gives_a_value = gives_a_value || value;
    }
    return (Type){.kind = gives_a_value ? VALUE_OBJECT : VALUE_NONE};
}

static bool is_sequence(Type type) {
    return type.kind == VALUE_LIST || type.kind == VALUE_TUPLE || type.kind == VALUE_STR || type.kind == VALUE_BYTES ||
           (type.kind == VALUE_POINTER && type_item(type).kind != VALUE_OBJECT);
}

static bool is_address(Type type) {
    return type.kind == VALUE_POINTER || type.kind == VALUE_LIST || type.kind == VALUE_STR || type.kind == VALUE_NONE;
}

static double fit_declared(const Spot *spot, Type wanted, Type given) {
    if (is_address(wanted) && is_address(given)) {
        bool is_any = !wanted.item || !given.item || wanted.item->kind == VALUE_NONE || given.item->kind == VALUE_NONE;
        return is_any || type_fit(spot, *wanted.item, *given.item) == 1;
    }
    bool wants_number = type_is_number(wanted) || wanted.kind == VALUE_BOOL;
    if (wanted.kind != given.kind)
        return wants_number && (type_is_number(given) || given.kind == VALUE_BOOL) ? FIT_RELATED : 0;
    return str_equal(wanted.name, given.name);
}

static double fit_told(const Spot *spot, Type wanted, Type given) {
    const TypeFacts *own = facts_of_type(spot->facts, wanted);
    const TypeFacts *other = facts_of_type(spot->facts, given);
    if (wanted.is_class || given.is_class)
        return 0;
    /* A new collection takes the types of its items from its place. */
    if (!own || !other ||
        (!given.facts && (given.kind == VALUE_LIST || given.kind == VALUE_SET || given.kind == VALUE_DICT)))
        return wanted.kind == given.kind;
    if (own == other)
        return 1;
    if (!other->takers[(wanted.bound ? wanted.bound : own)->number])
        return 0;
    if (wanted.kind == given.kind || (wanted.kind == VALUE_NONE && own->may_be_null))
        return FIT_SAME_KIND;
    return wanted.kind == VALUE_CHAR || given.kind == VALUE_CHAR ? FIT_UNLIKE : FIT_RELATED;
}

bool type_is_refused(const Spot *spot, const Node *node, Type given) {
    return told_type(spot, node) && given.facts && fit_told(spot, *told_type(spot, node), given) == 0;
}

double type_fit(const Spot *spot, Type wanted, Type given) {
    if (!type_is_known(wanted) || !type_is_known(given))
        return type_is_known(wanted) ? FIT_UNKNOWN : 1;
    if (spot->facts)
        return fit_told(spot, wanted, given);
    if (spot->idioms->type_words)
        return fit_declared(spot, wanted, given);
    if (wanted.kind == given.kind)
        return wanted.kind != VALUE_OBJECT || str_equal(wanted.name, given.name) ? 1 : FIT_RELATED;
    bool is_nullable = wanted.kind == VALUE_NONE || (wanted.kind == VALUE_OBJECT && given.kind == VALUE_NONE);
    if (is_nullable || (type_is_number(wanted) && type_is_number(given)))
        return FIT_RELATED;
    return is_sequence(wanted) && is_sequence(given) ? FIT_RELATED * FIT_RELATED : FIT_UNLIKE;
}

double type_fit_exchanged(const Spot *spot, const Node *first, const Node *second) {
    bool is_refused = type_is_refused(spot, second, type_of(spot, first));
    return is_refused ? 0 : type_fit(spot, type_of(spot, first), type_of(spot, second));
}

static bool is_of_class(const Spot *spot, char letter, Type type) {
    bool is_collection = is_sequence(type) || type.kind == VALUE_SET || type.kind == VALUE_DICT;
    switch (letter) {
    case 'i':
        return type.kind == VALUE_INT;
    case 'n':
        return type_is_number(type) && !(spot->facts && type.kind == VALUE_CHAR);
    case 'o':
        return type.kind == VALUE_FLOAT;
    case 'r':
        return type.kind == VALUE_TUPLE;
    case 'h':
        return type.kind == VALUE_CHAR;
    case 's':
        return type.kind == VALUE_STR || (!type.facts && is_sequence(type) && type_item(type).kind == VALUE_CHAR);
    case 'q':
        return is_sequence(type);
    case 'l':
        return type.kind == VALUE_LIST;
    case 'd':
        return type.kind == VALUE_DICT;
    case 'e':
        return type.kind == VALUE_SET;
    case 'c':
        return is_collection;
    case 'p':
        if (type.facts)
            return type.facts->may_be_null && type.kind != VALUE_NONE;
        return type.kind == (spot->idioms->type_words ? VALUE_POINTER : VALUE_OBJECT);
    case 't':
        return type.kind == VALUE_BOOL;
    default:
        return true;
    }
}

double type_fit_hole(const Spot *spot, char letter, Type first, const Term *term) {
    if ((isupper((unsigned char)letter) && !term->is_assignable) || term->type.is_class)
        return 0;
    letter = (char)tolower((unsigned char)letter);
    if (letter == '=' || letter == '[')
        return type_fit(spot, letter == '=' ? first : type_item(first), term->type);
    if (letter == 'k' && first.kind == VALUE_DICT)
        return is_of_class(spot, 'c', term->type) && term->type.kind != VALUE_STR ? FIT_UNLIKE : 1;
    if (letter == 'k')
        letter = 'i';
    if (is_of_class(spot, letter, term->type))
        return 1;
    if (letter == 'p' && !spot->idioms->type_words)
        return FIT_RELATED;
    return type_is_known(term->type) ? 0 : FIT_UNKNOWN;
}
