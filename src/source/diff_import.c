#include "source/diff_import.h"

#include "base/path.h"
#include "source/diff.h"

#include <string.h>

static bool is_backup(const char *name) {
    Str text = str_from(name);
    return str_ends(text, ".orig") || str_ends(text, ".bak") || str_ends(text, ".old") || str_ends(text, "~");
}

static const char *without_side(const char *name) {
    return str_starts(str_from(name), "a/") || str_starts(str_from(name), "b/") ? name + 2 : name;
}

/* The existing files that the header may mean, likeliest first. */
static Strings files_meant(Arena *arena, const Project *project, const char *folder, const FileDiff *diff) {
    const char *names[] = {without_side(diff->old_name), without_side(diff->new_name), diff->old_name, diff->new_name};
    const char *bases[] = {project->root, folder};
    Strings files = {0};
    for (size_t i = 0; i < COUNT(names); i++) {
        for (size_t j = 0; j < COUNT(bases); j++) {
            const char *path = path_resolve(arena, path_join(arena, bases[j], names[i]));
            if (path && path_is_file(path) && !is_backup(path))
                LIST_PUSH(arena, &files, path_relative(arena, path, project->root));
        }
    }
    return files;
}

static bool import_into(Arena *arena, const Project *project, const FileDiff *diff, FilePatch *part, Error *err) {
    if (!project_may_patch(arena, project, part->file, err))
        return false;
    if (!project_read_disk(arena, project, part->file, &part->before, err))
        return false;
    return diff_locate(arena, diff, part->before, &part->edits, err) || error_wrap(err, "%s", part->file);
}

static bool import_file(Arena *arena, const Project *project, const char *folder, const FileDiff *diff, FilePatch *out,
                        Error *err) {
    Strings files = files_meant(arena, project, folder, diff);
    if (files.count == 0)
        return error_set(err, "there is no file '%s' in %s", without_side(diff->old_name), project->root);
    for (size_t i = 0; i < files.count; i++) {
        Error later; /* the likeliest file's failure is the one to report */
        *out = (FilePatch){.file = files.items[i]};
        if (import_into(arena, project, diff, out, i == 0 ? err : &later))
            return true;
    }
    return false;
}

bool diff_import(Arena *arena, const Project *project, const char *folder, Str text, Patch *out, Error *err) {
    Diff diff;
    if (!diff_read(arena, text, &diff, err))
        return false;
    *out = (Patch){0};
    for (size_t i = 0; i < diff.count; i++) {
        FilePatch part;
        if (!import_file(arena, project, folder, &diff.items[i], &part, err))
            return false;
        if (patch_find(out, part.file))
            return error_set(err, "it has two sections for '%s'", part.file);
        if (!str_equal(part.before, patch_after(arena, &part)))
            LIST_PUSH(arena, out, part);
    }
    return out->count ? true : error_set(err, "it changes nothing");
}
