#include "source/globals.h"

#include "base/path.h"
#include "source/tokens.h"
#include "source/units.h"

enum { MOST_FILES = 40 };

Str record_key(const Node *record) {
    const Node *name = node_child(record, ROLE_NAME);
    return name ? name->text : record->text;
}

/* The word after `stem` and a dot, as `h` is in "list.h"; empty if there is none. NULL data if `stem` is not there. */
static Str suffix_in(const StrList *words, Str stem) {
    for (size_t i = 0; i < words->count; i++) {
        if (!str_equal(words->items[i], stem))
            continue;
        bool is_file_name = i + 3 < words->count && str_is(words->items[i + 1], ".") &&
                            (str_is(words->items[i + 3], "\"") || str_is(words->items[i + 3], ">"));
        return is_file_name ? words->items[i + 2] : str_from("");
    }
    return (Str){0};
}

static void add_file(Shelf *shelf, const SourceFile *source, Globals *globals) {
    for (size_t i = 0; i < globals->files.count; i++)
        if (globals->files.items[i] == source)
            return;
    if (source && globals->files.count < MOST_FILES)
        LIST_PUSH(shelf->arena, &globals->files, source);
}

/* Only a file that is included by its whole name passes its own imports on. */
static void add_imported(Shelf *shelf, const Node *import, const Strings *sources, bool is_direct, Globals *globals) {
    Arena scratch = {0};
    StrList words = tokens_of(&scratch, import->text);
    for (size_t i = 0; i < sources->count; i++) {
        Str extension = str_from(path_base(sources->items[i]));
        Str suffix = suffix_in(&words, str_cut(&extension, '.'));
        if (suffix.data && (suffix.len ? str_equal(suffix, extension) : is_direct))
            add_file(shelf, shelf_get(shelf, sources->items[i]), globals);
    }
    arena_release(&scratch);
}

static void add_name(Arena *arena, const SourceFile *source, const Node *name, Globals *globals) {
    if (!name)
        return;
    void **slot = map_slot(arena, &globals->by_name, name->text);
    if (*slot)
        return;
    Global *global = ARENA_NEW(arena, Global, 1);
    *global = (Global){source, name};
    *slot = global;
    LIST_PUSH(arena, &globals->all, *global);
}

static void add_names(Arena *arena, const SourceFile *source, const Node *node, Globals *globals) {
    if (node->kind == NODE_RECORD && node_child(node, ROLE_BODY))
        *map_slot(arena, &globals->records, record_key(node)) = (void *)node;
    if (node->kind == NODE_ENUMERATOR || node->kind == NODE_TYPE_ALIAS)
        add_name(arena, source, declared_name(node), globals);
    if (!unit_is(node) || node_above(node, NODE_CLASS))
        return;
    Nodes names = unit_defines(arena, node);
    for (size_t i = 0; i < names.count; i++)
        add_name(arena, source, names.items[i], globals);
}

const Globals *globals_of(Shelf *shelf, const SourceFile *source, const Strings *sources) {
    void **slot = map_slot(shelf->arena, &shelf->globals, str_from(source->name));
    if (*slot)
        return *slot;
    Globals *globals = ARENA_NEW(shelf->arena, Globals, 1);
    *slot = globals;
    add_file(shelf, source, globals);
    for (size_t i = 0; i < globals->files.count; i++) {
        const SourceFile *file = globals->files.items[i];
        for (const Node *node = file->root; node < node_end(file->root);) {
            if (node->kind == NODE_IMPORT)
                add_imported(shelf, node, sources, i == 0, globals);
            add_names(shelf->arena, file, node, globals);
            node = node->kind == NODE_FUNCTION ? node_end(node) : node + 1;
        }
    }
    return globals;
}
