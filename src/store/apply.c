#include "store/apply.h"

#include "base/file.h"
#include "base/path.h"
#include "source/merge.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* The new texts, worked out in memory before any is written. */
typedef struct {
    Arena *arena;
    Store *store;
    const char *root;
    LIST(FileUpdate) files;
    RecordIds visited;
    Applied *applied;
} Plan;

typedef bool PlanMaker(Plan *plan, const Record *record, Error *err);

/* A store may come with a clone, and name any file. Only one that was made here may reach an --include. */
static bool check_reach(const Plan *plan, const char *file, const char *path, Error *err) {
    const char *real = path_resolve(plan->arena, path);
    if (!real)
        return error_errno(err, errno, "cannot open '%s'", path);
    if ((path_within(real, plan->root) && !strstr(real + strlen(plan->root), "/.git/")) ||
        store_was_made_here(plan->store))
        return true;
    return error_set(err, "'%s' is not among the project's files, and this store came from elsewhere", file);
}

/* The result is good until the next call. */
static FileUpdate *planned_file(Plan *plan, const char *file, Error *err) {
    const char *path = path_join(plan->arena, plan->root, file);
    for (size_t i = 0; i < plan->files.count; i++)
        if (strcmp(plan->files.items[i].path, path) == 0)
            return &plan->files.items[i];
    Str text;
    if (!check_reach(plan, file, path, err) || !file_read(plan->arena, path, &text, err))
        return NULL;
    LIST_PUSH(plan->arena, &plan->files, (FileUpdate){path, text, text});
    return &plan->files.items[plan->files.count - 1];
}

static bool plan_change(Plan *plan, const char *file, Str from, Str to, Error *err) {
    FileUpdate *update = planned_file(plan, file, err);
    if (!update)
        return false;
    return merge_texts(plan->arena, from, update->after, to, &update->after, err) || error_wrap(err, "%s", file);
}

static PlanMaker plan_apply;

static bool plan_basis(Plan *plan, const FilePatch *part, Error *err) {
    const FileUpdate *update = planned_file(plan, part->file, err);
    if (!update)
        return false;
    if (str_equal(update->after, part->before))
        return true;
    int64_t id = 0;
    Record basis;
    if (!store_find_basis(plan->store, part, &id, err) || !store_get(plan->store, id, &basis, err))
        return false;
    if (!basis.id || basis.applied || record_ids_have(&plan->visited, id))
        return true;
    if (!plan_apply(plan, &basis, err))
        return error_wrap(err, "it builds on patch %" PRId64, id);
    LIST_PUSH(plan->arena, &plan->applied->others, id);
    return true;
}

static bool plan_apply(Plan *plan, const Record *record, Error *err) {
    LIST_PUSH(plan->arena, &plan->visited, record->id);
    for (size_t i = 0; i < record->patch.count; i++) {
        const FilePatch *part = &record->patch.items[i];
        if (!record->applied && !plan_basis(plan, part, err))
            return false;
        if (!plan_change(plan, part->file, part->before, patch_after(plan->arena, part), err))
            return false;
    }
    return true;
}

/* The applied record that was made on top of `part`, or 0. */
static int64_t find_dependent(const Plan *plan, const FilePatch *part) {
    Records records;
    Error ignored;
    if (!store_list(plan->store, &records, &ignored))
        return 0;
    Str after = patch_after(plan->arena, part);
    for (size_t i = 0; i < records.count; i++) {
        Record other;
        if (!records.items[i].applied || !store_get(plan->store, records.items[i].id, &other, &ignored))
            continue;
        const FilePatch *later = patch_find(&other.patch, part->file);
        if (later && str_equal(later->before, after))
            return other.id;
    }
    return 0;
}

static bool plan_revert(Plan *plan, const Record *record, Error *err) {
    LIST_PUSH(plan->arena, &plan->visited, record->id);
    for (size_t i = 0; i < record->patch.count; i++) {
        const FilePatch *part = &record->patch.items[i];
        if (plan_change(plan, part->file, patch_after(plan->arena, part), part->before, err))
            continue;
        int64_t dependent = find_dependent(plan, part);
        if (dependent)
            error_advise(err, "patch %" PRId64 " builds on it; revert that first", dependent);
        return false;
    }
    return true;
}

static bool write_plan(Plan *plan, Error *err) {
    LIST(FileUpdate) changed = {0};
    for (size_t i = 0; i < plan->files.count; i++) {
        FileUpdate update = plan->files.items[i];
        if (str_equal(update.before, update.after))
            continue;
        LIST_PUSH(plan->arena, &changed, update);
        LIST_PUSH(plan->arena, &plan->applied->files, path_relative(plan->arena, update.path, plan->root));
    }
    return file_replace_all(plan->arena, changed.items, changed.count, err);
}

static void mark_records(const Plan *plan, bool applied) {
    Error err;
    for (size_t i = 0; i < plan->visited.count; i++)
        if (!store_set_applied(plan->store, plan->visited.items[i], applied, &err))
            plan->applied->note = str_format(plan->arena, "the change could not be recorded: %s", err.text);
}

static bool carry_out(Plan *plan, PlanMaker *make_plan, const Record *record, bool applied, Error *err) {
    *plan->applied = (Applied){0};
    int lock = file_lock_folder(plan->root);
    bool ok = store_verify(plan->store, err) && make_plan(plan, record, err) && write_plan(plan, err);
    if (ok)
        mark_records(plan, applied);
    if (lock >= 0)
        close(lock);
    return ok;
}

bool apply_record(Arena *arena, Store *store, const char *root, const Record *record, Applied *out, Error *err) {
    Plan plan = {.arena = arena, .store = store, .root = root, .applied = out};
    return carry_out(&plan, plan_apply, record, true, err);
}

bool revert_record(Arena *arena, Store *store, const char *root, const Record *record, Applied *out, Error *err) {
    Plan plan = {.arena = arena, .store = store, .root = root, .applied = out};
    return carry_out(&plan, plan_revert, record, false, err);
}
