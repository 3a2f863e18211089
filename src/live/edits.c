#include "live/edits.h"

#include "source/merge.h"

#include <string.h>

static const char GENERATOR[] = "edit";

HeldFiles edits_remember(Arena *arena, const Project *project, const SourceTexts *running) {
    HeldFiles files = {0};
    for (size_t i = 0; i < running->count; i++) {
        HeldFile held = {running->items[i].file, running->items[i].text, running->items[i].text};
        Error ignored;
        if (!texts_find(&project->patched, held.file) ||
            project_read_disk(arena, project, held.file, &held.on_disk, &ignored))
            LIST_PUSH(arena, &files, held);
    }
    return files;
}

Patch edits_on_disk(Arena *arena, const Project *project, const HeldFiles *files) {
    Patch patch = {0};
    for (size_t i = 0; i < files->count; i++) {
        Str now;
        Error ignored;
        if (project_read_disk(arena, project, files->items[i].file, &now, &ignored))
            patch_add_change(arena, &patch, files->items[i].file, files->items[i].on_disk, now);
    }
    return patch;
}

Candidate edits_candidate(Patch on_running) {
    return (Candidate){.patch = on_running,
                       .generator = GENERATOR,
                       .family = "edit",
                       .summary = "the source as edited",
                       .prior = 1,
                       .vouched = true};
}

bool edits_made(const Record *record) {
    return record->generator && strcmp(record->generator, GENERATOR) == 0;
}

static bool collect_file(Arena *arena, const Project *project, const HeldFile *held, Edited *out, Error *err) {
    Str now;
    if (!project_read_disk(arena, project, held->file, &now, err))
        return false;
    if (str_equal(now, held->on_disk))
        return true;
    if (!project_may_patch(arena, project, held->file, err))
        return error_wrap(err, "a file was edited that may not be patched");
    Str wanted = now;
    Error conflict;
    if (!merge_texts(arena, held->on_disk, held->running, now, &wanted, &conflict)) {
        wanted = now;
        LIST_PUSH(arena, &out->notes,
                  str_format(arena, "the edit overlaps an earlier heal, so %s runs just as it is on disk", held->file));
    }
    patch_add_change(arena, &out->on_disk, held->file, held->on_disk, now);
    patch_add_change(arena, &out->on_running, held->file, held->running, wanted);
    out->is_all_on_disk = out->is_all_on_disk && str_equal(wanted, now);
    return true;
}

bool edits_collect(Arena *arena, const Project *project, const HeldFiles *files, Edited *out, Error *err) {
    *out = (Edited){.is_all_on_disk = true};
    for (size_t i = 0; i < files->count; i++)
        if (!collect_file(arena, project, &files->items[i], out, err))
            return false;
    return out->on_running.count ? true : error_set(err, "no file that the program is running has been edited");
}

/* An edit that has been taken back since, or that clashes with what is running, is passed over. */
static Str with_edit(Arena *arena, const FilePatch *edit, Str on_disk, Str running) {
    Str after = patch_after(arena, edit);
    Str merged;
    Error conflict;
    bool is_undone =
        merge_texts(arena, edit->before, on_disk, after, &merged, &conflict) && !str_equal(merged, on_disk);
    return !is_undone && merge_texts(arena, edit->before, running, after, &merged, &conflict) ? merged : running;
}

Patch edits_missed(Arena *arena, const Project *project, const Patch *run_edits) {
    Patch missed = {0};
    for (size_t i = 0; i < project->patched.count; i++) { /* any other file is running just as it is on disk */
        const SourceText *source = &project->patched.items[i];
        Str on_disk;
        Error ignored;
        if (!project_read_disk(arena, project, source->file, &on_disk, &ignored))
            continue;
        Str wanted = source->text;
        for (size_t j = 0; j < run_edits->count; j++)
            if (strcmp(run_edits->items[j].file, source->file) == 0)
                wanted = with_edit(arena, &run_edits->items[j], on_disk, wanted);
        patch_add_change(arena, &missed, source->file, source->text, wanted);
    }
    return missed;
}
