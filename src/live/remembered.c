#include "live/remembered.h"

#include "source/merge.h"
#include "store/seals.h"

/* A patch is about whole functions and methods, and about the statements outside them. */
static void add_definitions(Arena *arena, const Node *holder, Map *texts) {
    for (const Node *node = node_first(holder); node; node = node_next(node)) {
        const Node *class = node_find(node, NODE_CLASS);
        bool is_class = class && (class == node || (class->parent == node && node->kind != NODE_FUNCTION));
        if (is_class && node_child(class, ROLE_BODY))
            add_definitions(arena, node_child(class, ROLE_BODY), texts);
        else
            *map_slot(arena, texts, node->text) = texts;
    }
}

static Map definitions_in(Arena *arena, const Grammar *grammar, Str text) {
    Map texts = {0};
    add_definitions(arena, tree_parse(arena, grammar, text), &texts);
    return texts;
}

/* Whether `now` has, byte for byte, each definition that the patch changes. */
static bool is_unchanged(Arena *arena, const Grammar *grammar, const FilePatch *part, Str now) {
    if (str_equal(now, part->before))
        return true;
    const Node *before = tree_parse(arena, grammar, part->before);
    Map old = {0};
    add_definitions(arena, before, &old);
    Map patched = definitions_in(arena, grammar, patch_after(arena, part));
    Map current = definitions_in(arena, grammar, now);
    for (const Node *node = before; node < node_end(before); node++)
        if (map_find(&old, node->text) && !map_find(&patched, node->text) && !map_find(&current, node->text))
            return false;
    return true;
}

typedef struct {
    Arena *arena;
    const Grammar *grammar;
    Store *store;
    Project project; /* its `patched` grows with each heal that is in force */
    Remembered found;
} Gathering;

/* A heal that was made on top of another was checked only with it. */
static bool has_its_basis(const Gathering *gathering, const FilePatch *part, Str now) {
    int64_t id = 0;
    Record basis;
    Error ignored;
    if (str_equal(now, part->before) || !store_find_basis(gathering->store, part, &id, &ignored) || id == 0)
        return true;
    return record_ids_have(&gathering->found.in_force, id) ||
           (store_get(gathering->store, id, &basis, &ignored) && basis.applied);
}

static bool patch_text(const Gathering *gathering, const FilePatch *part, Str *out) {
    Arena *arena = gathering->arena;
    Str now;
    Error ignored;
    return project_read_current(arena, &gathering->project, part->file, &now, &ignored) &&
           is_unchanged(arena, gathering->grammar, part, now) && has_its_basis(gathering, part, now) &&
           merge_texts(arena, part->before, now, patch_after(arena, part), out, &ignored);
}

static void put_in_force(Gathering *gathering, SourceText source) {
    gathering->project.patched = texts_with(gathering->arena, &gathering->project.patched, source);
}

static void take_or_let_lapse(Gathering *gathering, const Record *record) {
    Arena *arena = gathering->arena;
    Str *texts = ARENA_NEW(arena, Str, record->patch.count);
    Error ignored;
    for (size_t i = 0; i < record->patch.count; i++) {
        if (!patch_text(gathering, &record->patch.items[i], &texts[i])) {
            seal_break(gathering->store, record->id, false, &ignored);
            LIST_PUSH(arena, &gathering->found.lapsed, record->id);
            return;
        }
    }
    for (size_t i = 0; i < record->patch.count; i++)
        put_in_force(gathering, (SourceText){record->patch.items[i].file, texts[i]});
    LIST_PUSH(arena, &gathering->found.in_force, record->id);
    seal_put(gathering->store, gathering->project.root, record, &ignored);
}

static bool is_for_this_run(const Gathering *gathering, const Record *record) {
    Error ignored;
    for (size_t i = 0; i < record->patch.count; i++)
        if (!project_may_patch(gathering->arena, &gathering->project, record->patch.items[i].file, &ignored))
            return false;
    return record->id && !record->applied && seal_is_whole(gathering->store, gathering->project.root, record);
}

Remembered remembered_gather(Arena *arena, const Settings *settings, const Grammar *grammar) {
    Gathering gathering = {.arena = arena, .grammar = grammar, .project = settings->project};
    const char *folder = settings_store_folder(arena, settings);
    RecordIds claimed = {0};
    Error ignored;
    if (store_is_private(arena, folder) && store_open(arena, folder, &gathering.store, &ignored))
        seals_claimed(gathering.store, &claimed, &ignored);
    for (size_t i = 0; i < claimed.count; i++) {
        Record record;
        if (store_get(gathering.store, claimed.items[i], &record, &ignored) && is_for_this_run(&gathering, &record))
            take_or_let_lapse(&gathering, &record);
    }
    store_close(gathering.store);

    for (size_t i = 0; i < gathering.project.patched.count; i++) {
        const SourceText *source = &gathering.project.patched.items[i];
        FilePatch part = {.file = source->file};
        if (!project_read_disk(arena, &settings->project, source->file, &part.before, &ignored))
            continue;
        part.edits = merge_line_edits(arena, part.before, source->text);
        LIST_PUSH(arena, &gathering.found.patch, part);
    }
    return gathering.found;
}

int64_t remembered_withdrawal(Store *store, Shelf *shelf, const CrashSummary *crash) {
    RecordIds withdrawn = {0};
    Error ignored;
    seals_withdrawn(store, crash, &withdrawn, &ignored);
    for (size_t i = 0; i < withdrawn.count; i++) {
        Record record;
        bool is_same = store_get(store, withdrawn.items[i], &record, &ignored);
        for (size_t j = 0; is_same && j < record.patch.count; j++) {
            const SourceFile *source = shelf_get(shelf, record.patch.items[j].file);
            is_same = source && is_unchanged(shelf->arena, shelf->grammar, &record.patch.items[j], source->text);
        }
        if (is_same)
            return record.id;
    }
    return 0;
}
