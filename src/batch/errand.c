#include "batch/errand.h"

#include "base/clock.h"
#include "base/mounts.h"
#include "base/path.h"
#include "base/scratch.h"
#include "harness/workspace.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { DISK_MIB = 512, DISK_FILES = 100000, DISK_WATCH_MS = 5, FULL_AT_ONE_FREE_IN = 2, MOST_TOP_ENTRIES = 100000 };

/* Lanes are emptied as they close, so a full disk has to be caught in the act. */
typedef struct {
    const char *folder;
    atomic_bool is_over, was_full;
    int stages;
} DiskWatch;

static void *watch_disk(void *self) {
    DiskWatch *watch = self;
    struct statvfs disk;
    while (!watch->is_over && !watch->was_full && statvfs(watch->folder, &disk) == 0) {
        watch->was_full =
            disk.f_bavail < disk.f_blocks / FULL_AT_ONE_FREE_IN || disk.f_favail < disk.f_files / FULL_AT_ONE_FREE_IN;
        poll(NULL, 0, DISK_WATCH_MS);
    }
    return NULL;
}

/* After the first stage it is patches that run, and the submission is not to blame for them. */
static void hear_of_stage(void *self, const char *stage, const char *detail) {
    (void)stage, (void)detail;
    DiskWatch *watch = self;
    watch->is_over = watch->is_over || watch->stages++ > 0;
}

bool errand_can_confine(Arena *arena, Error *err) {
    Scratch scratch;
    if (!scratch_make(arena, &scratch, err))
        return false;
    Sandbox trial = {.seclusion = &(Seclusion){.shown.count = 0}, .memory_bytes = INT64_MAX};
    trial.root = trial.copy = trial.temporary = trial.post = scratch.path;
    bool ok = sandbox_choose(&trial, &(Error){0}, err);
    scratch_remove(&scratch);
    return ok || error_hint(err, "allow user namespaces; or, if no submission could mean harm, give --trusted");
}

bool errand_read(Arena *arena, const Terms *terms, const Submission *submission, Bundle *out, Error *err) {
    if (!bundle_read(arena, submission, terms->is_trusted, out, err))
        return false;
    if (terms->tests)
        *out = bundle_make_way(arena, out, terms->tests);
    return true;
}

static const char *glob_for(Arena *arena, const char *path) {
    Buf glob = {.arena = arena};
    for (; *path; path++) {
        if (strchr("*?[\\", *path))
            buf_add_char(&glob, '\\');
        buf_add_char(&glob, *path);
    }
    return buf_str(&glob).data;
}

/* An editable install, or any path into the work tree, then finds the commit. Its environments stay in their places. */
static bool stand_in_for_work_tree(Arena *arena, Errand *errand, Error *err) {
    const char *tree = errand->submission->path;
    const char *stage = NULL;
    FolderEntries entries;
    if (!errand->submission->commit || !path_exists(path_join(arena, tree, ".git")) ||
        path_within(errand->root, tree) || !mounts_unshare(0, &stage))
        return true;
    if (!folder_list(arena, tree, folder_never_enter, MOST_TOP_ENTRIES, &entries, err))
        return false;
    for (const FolderEntry *entry = entries.items; entry < entries.items + entries.count; entry++) {
        const char *source = path_join(arena, tree, entry->name);
        const char *target = path_join(arena, errand->root, entry->name);
        if (entry->is_closed && !workspace_may_enter(arena, source) && mkdir(target, S_IRWXU) == 0 &&
            !mounts_bind(source, target, err))
            return false;
    }
    if (!mounts_bind(errand->root, tree, err))
        return false;
    errand->root = tree;
    return true;
}

static bool prepare(Arena *arena, Errand *errand, const char *folder, Bundle *bundle, Error *err) {
    const Terms *terms = errand->terms;
    const char *stage = NULL;
    if (!errand_read(arena, terms, errand->submission, bundle, err))
        return false;
    if (!terms->is_trusted && !mounts_unshare(0, &stage))
        return error_errno(err, errno, "%s", stage);
    if (!terms->is_trusted && !mounts_add_disk(folder, DISK_MIB, DISK_FILES, err))
        return false;
    errand->root = path_join(arena, folder, "submission");
    if ((terms->tests && !bundle_lay(terms->tests, errand->root, err)) || !bundle_lay(bundle, errand->root, err) ||
        (terms->is_trusted && !stand_in_for_work_tree(arena, errand, err)))
        return false;
    for (size_t i = 0; terms->tests && i < terms->tests->files.count; i++) {
        const BundledFile *test = &terms->tests->files.items[i];
        if (test->kind != S_IFDIR)
            LIST_PUSH(arena, &errand->excludes, glob_for(arena, path_join(arena, errand->root, test->name)));
    }
    setenv("TMPDIR", folder, 1);
    return true;
}

static bool mend(Arena *arena, Errand *errand, DiskWatch *watch, Judgement *out, Error *err) {
    const Terms *terms = errand->terms;
    pthread_t watcher;
    bool is_watched = !terms->is_trusted && pthread_create(&watcher, NULL, watch_disk, watch) == 0;
    errand->listener = (Listener){watch, hear_of_stage};
    bool ok = terms->mender.run(terms->mender.self, arena, errand, &out->mending, &out->level, err);
    watch->is_over = true;
    if (is_watched)
        pthread_join(watcher, NULL);
    out->has_filled_disk = watch->was_full;
    return ok || out->mending.is_passing;
}

json_t *errand_run(Arena *arena, Errand errand, const char *folder) {
    int64_t began_ms = clock_now_ms();
    Judgement judgement = {0};
    DiskWatch watch = {.folder = folder};
    Bundle bundle = {0};
    Error err = {0};
    if (!prepare(arena, &errand, folder, &bundle, &err) || !mend(arena, &errand, &watch, &judgement, &err))
        judgement.error = errand.root
                              ? str_replace_all(arena, str_from(err.text), str_from(errand.root), str_from(".")).data
                              : err.text;
    if (bundle.has_submodules && !judgement.error && !judgement.mending.is_passing && !judgement.mending.repair)
        judgement.error = "its tests fail without its submodules, which darn does not check out";
    if (judgement.mending.is_passing && judgement.mending.tests == 0)
        LIST_PUSH(arena, &judgement.mending.notes, "the command names no test, so only its exit status is known");
    if (bundle.links_left_out)
        LIST_PUSH(arena, &judgement.mending.notes, "its symbolic links were left out");
    judgement.ms = clock_now_ms() - began_ms;
    return entry_of_judgement(arena, &judgement);
}
