#include "live/patch_file.h"

#include "base/file.h"
#include "base/path.h"
#include "source/diff.h"
#include "source/merge.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool shared_with_enclosing_run(Arena *arena, const char *path) {
    const char *text = getenv(SETTINGS_VARIABLE);
    Settings outer;
    Error ignored;
    if (!text || !settings_decode(arena, str_from(text), &outer, &ignored))
        return false;
    return outer.patch_file && strcmp(outer.patch_file, path) == 0;
}

static bool check_replaceable(Arena *arena, const Settings *settings, Error *err) {
    const char *path = settings->patch_file;
    if (!path_is_file(path))
        return error_set(err, "'%s' is not a regular file", path);
    for (size_t i = 0; i < settings->given.count; i++)
        if (settings->given.items[i].path && strcmp(settings->given.items[i].path, path) == 0)
            return error_set(err, "'%s' is also a --candidate, and would be overwritten", path);
    Str text;
    Diff diff;
    if (!file_read(arena, path, &text, err))
        return false;
    if (text.len && !diff_read(arena, text, &diff, err))
        return error_set(err, "'%s' exists and is not a patch from an earlier run, so it was left alone", path);
    return true;
}

bool patch_file_reset(Arena *arena, const Settings *settings, Error *err) {
    const char *path = settings->patch_file;
    if (!path_exists(path) || shared_with_enclosing_run(arena, path))
        return true;
    if (!check_replaceable(arena, settings, err))
        return false;
    return unlink(path) == 0 ? true : error_errno(err, errno, "cannot remove the earlier '%s'", path);
}

/* One file's part of the diff so far, on its text as it is or, failing that, as it was before it was edited. */
static bool locate_part(Arena *arena, const Project *project, const FileDiff *diff, const Patch *edited, FilePatch *out,
                        Error *err) {
    Str name = str_from(diff->new_name);
    *out = (FilePatch){.file = str_starts(name, "b/") ? str_skip(name, 2).data : name.data};
    if (!project_read_disk(arena, project, out->file, &out->before, err))
        return false;
    if (diff_locate(arena, diff, out->before, &out->edits, err))
        return true;
    for (size_t i = edited->count; i-- > 0;) {
        if (strcmp(edited->items[i].file, out->file) != 0)
            continue;
        *out = (FilePatch){.file = out->file, .before = edited->items[i].before};
        if (diff_locate(arena, diff, out->before, &out->edits, err))
            return true;
    }
    return false;
}

static bool read_so_far(Arena *arena, const Settings *settings, const Patch *edited, Patch *out, Error *err) {
    Str text = {0};
    Diff diff = {0};
    *out = (Patch){0};
    if (path_exists(settings->patch_file) && !file_read(arena, settings->patch_file, &text, err))
        return false;
    if (text.len && !diff_read(arena, text, &diff, err))
        return error_wrap(err, "what it holds no longer applies");
    for (size_t i = 0; i < diff.count; i++) {
        FilePatch part;
        if (!locate_part(arena, &settings->project, &diff.items[i], edited, &part, err))
            return error_wrap(err, "what it holds for %s no longer applies", part.file);
        LIST_PUSH(arena, out, part);
    }
    return true;
}

/* So that the diff does not undo an edit that this process went on without. Where they clash, what runs counts. */
static Str with_edits(Arena *arena, const Patch *edited, const char *file, Str text) {
    for (size_t i = 0; i < edited->count; i++) {
        const FilePatch *edit = &edited->items[i];
        Str merged;
        Error conflict;
        if (strcmp(edit->file, file) == 0 &&
            merge_texts(arena, edit->before, text, patch_after(arena, edit), &merged, &conflict))
            text = merged;
    }
    return text;
}

/* The file so far has this process's earlier patches, so beside `part->before` it differs only by other processes'. */
static bool merge_part(Arena *arena, const Project *project, const Patch *so_far, const FilePatch *part,
                       const Patch *edited, Patch *merged, Error *err) {
    Str original;
    if (!project_read_disk(arena, project, part->file, &original, err))
        return false;
    Str after = patch_after(arena, part);
    const FilePatch *earlier = patch_find(so_far, part->file);
    if (earlier && !merge_texts(arena, part->before, patch_after(arena, earlier), after, &after, err))
        return error_wrap(err, "another process of this run patched %s", part->file);
    after = with_edits(arena, edited, part->file, after);
    patch_add_change(arena, merged, part->file, original, after);
    return true;
}

static bool rewrite(Arena *arena, const Settings *settings, const Patch *patch, const Patch *edited, Error *err) {
    Patch so_far;
    if (!read_so_far(arena, settings, edited, &so_far, err))
        return false;
    Patch merged = {0};
    for (size_t i = 0; i < so_far.count; i++)
        if (!patch_find(patch, so_far.items[i].file))
            LIST_PUSH(arena, &merged, so_far.items[i]);
    for (size_t i = 0; i < patch->count; i++)
        if (!merge_part(arena, &settings->project, &so_far, &patch->items[i], edited, &merged, err))
            return false;
    if (merged.count == 0)
        return unlink(settings->patch_file) == 0 || errno == ENOENT || error_errno(err, errno, "cannot remove it");
    return file_replace(arena, settings->patch_file, diff_write(arena, &merged, DIFF_USUAL_CONTEXT), err);
}

bool patch_file_add(Arena *arena, const Settings *settings, const Patch *patch, const Patch *edited, Error *err) {
    /* The file is replaced at each heal, so the lock is on its folder. */
    int lock = file_lock_folder(path_folder(arena, settings->patch_file));
    bool ok = rewrite(arena, settings, patch, edited, err);
    if (lock >= 0)
        close(lock);
    return ok || error_wrap(err, "the patch could not be added to '%s'", settings->patch_file);
}
