/* The signal from imports. Code that much else rests on meets more inputs, and so more bugs are found in it. */
#include "index/signals.h"

#include <math.h>

typedef struct {
    Term name;
    double files, importers;
} Module;

static Str key_of(const Term *term) {
    return (Str){(const char *)term, sizeof *term};
}

/* Files of one name share it. */
static Module *module_of(Arena *arena, Map *modules, const Entry *entry) {
    Module *fresh = ARENA_NEW(arena, Module, 1);
    fresh->name = term_of_name(module_name(entry->file));
    void **slot = map_slot(arena, modules, key_of(&fresh->name));
    *slot = *slot ? *slot : fresh;
    return *slot;
}

void measure_imports(Arena *arena, const Measures *measures) {
    const Entries *entries = &measures->index->entries;
    Map modules = {0};
    for (size_t i = 0; i < entries->count; i++)
        module_of(arena, &modules, &entries->items[i])->files++;
    for (const Entry *entry = entries->items; entry < entries->items + entries->count; entry++) {
        const Element *rest = entry->elements;
        const Posting *first = entry->postings + rest->first_posting;
        for (const Posting *posting = first; posting < first + rest->posting_count; posting++) {
            bool may_be_import = posting->counts[FIELD_CODE] || posting->counts[FIELD_MESSAGE];
            Module *module = may_be_import ? map_find(&modules, key_of(&posting->term)) : NULL;
            if (module)
                module->importers++;
        }
    }
    for (size_t i = 0; i < entries->count; i++) {
        const Module *module = module_of(arena, &modules, &entries->items[i]);
        double share = log1p(module->importers / module->files) / log1p((double)entries->count);
        measures->files[i].of[SIGNAL_IMPORTED] = (float)share;
    }
}
