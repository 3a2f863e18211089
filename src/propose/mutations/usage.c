#include "propose/mutations/usage.h"

#include "propose/mutations/scope.h"
#include "source/tokens.h"

static const double GAIN_OF_A_FIRST_READ = 3;
static const double GAIN_OF_A_PARAMETERS_FIRST_READ = 1.5; /* an interface may have asked for it */
static const double LOSS_OF_A_LAST_READ = 0.4;

/* Of a name that cannot be read from outside a function, or a file. */
typedef struct {
    Nodes reads;
    bool is_parameter;
} Usage;

static void declare(Arena *arena, Map *usages, const Node *name, bool is_parameter) {
    if (!name || str_starts(name->text, "_"))
        return;
    Usage *usage = ARENA_NEW(arena, Usage, 1);
    usage->is_parameter = is_parameter;
    *map_slot(arena, usages, name->text) = usage;
}

static void declare_unit(Arena *arena, Map *usages, const Node *unit) {
    Nodes names = unit_defines(arena, unit);
    for (size_t i = 0; i < names.count; i++)
        declare(arena, usages, names.items[i], false);
}

static void declare_all(const Spot *spot, const Node *region, Map *usages) {
    Arena *arena = spot->pantry->arena;
    bool is_function = region->kind == NODE_FUNCTION;
    for (const Node *each = is_function ? node_first(declared_parameters(region)) : NULL; each; each = node_next(each))
        declare(arena, usages, declared_name(each), true);
    const char *word = spot->idioms->hiding_word;
    for (const Node *node = region + 1; node < node_end(region); node++) {
        bool is_hidden = !is_function && word && str_starts(node->text, word) && !function_around(node);
        bool is_local = is_function && (node->kind == NODE_DECLARATION || !spot->idioms->type_words);
        if (is_hidden && node->kind == NODE_FUNCTION)
            declare(arena, usages, declared_name(node), false);
        else if ((is_hidden || is_local) && unit_is(node) && node->kind != NODE_FUNCTION && node->kind != NODE_CLASS)
            declare_unit(arena, usages, node);
    }
}

static bool is_read(const Node *name) {
    const Node *parent = name->parent;
    if (name->role == ROLE_NAME)
        return parent->kind == NODE_OTHER || (parent->kind == NODE_MEMBER && !is_target(parent));
    return name->role == ROLE_CALLEE || scope_is_value(name);
}

static const Map *usages_in(const Spot *spot, const Node *region) {
    Pantry *pantry = spot->pantry;
    Str key = {(const char *)&region, sizeof region};
    Map *usages = map_find(&pantry->usages, key);
    if (usages)
        return usages;
    usages = ARENA_NEW(pantry->arena, Map, 1);
    *map_slot(pantry->arena, &pantry->usages, str_copy(pantry->arena, key)) = usages;
    declare_all(spot, region, usages);
    for (const Node *node = region; node < node_end(region); node++) {
        Usage *usage = node->kind == NODE_NAME ? map_find(usages, node->text) : NULL;
        bool is_member = node->role == ROLE_NAME && region->kind == NODE_FUNCTION;
        if (usage && is_read(node) && !is_member)
            LIST_PUSH(pantry->arena, &usage->reads, node);
    }
    return usages;
}

static const Usage *usage_of(const Spot *spot, Str name) {
    const Usage *local = spot->function ? map_find(usages_in(spot, spot->function), name) : NULL;
    return local ? local : map_find(usages_in(spot, spot->source->root), name);
}

static bool loses_all(const Nodes *reads, const Edit *edits, size_t count) {
    for (size_t i = 0; i < reads->count; i++) {
        bool is_lost = false;
        for (size_t j = 0; j < count; j++)
            is_lost = is_lost || span_contains(edits[j].span, reads->items[i]->span);
        if (!is_lost)
            return false;
    }
    return reads->count > 0;
}

double usage_gain(const Spot *spot, const Edit *edits, size_t count) {
    Buf old_text = {.arena = spot->arena};
    Buf new_text = {.arena = spot->arena};
    for (const Edit *edit = edits; edit < edits + count; edit++) {
        buf_format(&old_text, "%.*s ", STR_ARGS(str_slice(spot->source->text, edit->span.start, edit->span.end)));
        buf_format(&new_text, "%.*s ", STR_ARGS(edit->text));
    }
    StrList old = tokens_of(spot->arena, buf_str(&old_text));
    StrList new = tokens_of(spot->arena, buf_str(&new_text));
    double gain = 1;
    for (size_t i = 0; i < new.count; i++) {
        const Usage *usage = usage_of(spot, new.items[i]);
        bool is_set = i + 2 < new.count &&str_is(new.items[i + 2], "=");
        if (usage && usage->reads.count == 0 && !is_set && !tokens_contain(&old, new.items[i]))
            gain = MAX(gain, usage->is_parameter ? GAIN_OF_A_PARAMETERS_FIRST_READ : GAIN_OF_A_FIRST_READ);
    }
    for (size_t i = 0; i < old.count; i++) {
        const Usage *usage = usage_of(spot, old.items[i]);
        if (usage && loses_all(&usage->reads, edits, count) && !tokens_contain(&new, old.items[i]))
            return gain * LOSS_OF_A_LAST_READ;
    }
    return gain;
}
