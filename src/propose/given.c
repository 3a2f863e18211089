#include "propose/given.h"

#include "source/merge.h"

/* What is left to do of a patch on the files on disk, given what the program has taken already. */
static bool rebase(Arena *arena, const Project *project, const Patch *patch, Patch *out, Error *err) {
    for (size_t i = 0; i < patch->count; i++) {
        const FilePatch *part = &patch->items[i];
        Str current;
        Str merged;
        if (!project_read_current(arena, project, part->file, &current, err))
            return false;
        if (!merge_texts(arena, part->before, current, patch_after(arena, part), &merged, err))
            return error_wrap(err, "%s, as patched earlier in this run", part->file);
        patch_add_change(arena, out, part->file, current, merged);
    }
    return true;
}

static bool propose(Arena *arena, const Task *task, const Round *round, Candidates *out, Error *err) {
    if (*round->memory)
        return true;
    *round->memory = (void *)task; /* only to say that it has had its turn */
    for (size_t i = 0; i < task->given.count; i++) {
        const GivenDiff *given = &task->given.items[i];
        Candidate candidate = {.family = "given", .summary = given->name, .prior = 1, .vouched = true};
        Patch on_disk;
        if (!given_diff_load(arena, task->project, given, &on_disk, err) ||
            !rebase(arena, task->project, &on_disk, &candidate.patch, err))
            LIST_PUSH(arena, task->notes, str_format(arena, "passed over '%s': %s", given->name, err->text));
        else if (candidate.patch.count)
            LIST_PUSH(arena, out, candidate);
    }
    return true;
}

const Generator generator_given = {.name = "given", .propose = propose};
