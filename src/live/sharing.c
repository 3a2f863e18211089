#include "live/sharing.h"

#include "base/clock.h"
#include "base/path.h"
#include "source/merge.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

enum { POLL_MS = 10 };

/* Whoever else can write to the store could plant a patch, or hold a turn for ever. */
static bool is_shared(const Limits *limits) {
    return limits->store && store_is_private(limits->arena, store_folder(limits->store));
}

/* Each crash has a byte of one empty file to lock. The kernel frees it if the engine is killed. */
bool sharing_await_turn(const Limits *limits, int64_t deadline, int *turn) {
    *turn = -1;
    if (!is_shared(limits))
        return true;
    const char *path = path_join(limits->arena, store_folder(limits->store), "searches");
    *turn = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
    const char *crash = str_format(limits->arena, "%s %s", limits->event.run, limits->event.site);
    struct flock byte = {.l_type = F_WRLCK, .l_start = (off_t)str_checksum(str_from(crash)), .l_len = 1};
    while (*turn >= 0 && fcntl(*turn, F_OFD_SETLK, &byte) != 0 && (errno == EAGAIN || errno == EACCES)) {
        if (clock_left_ms(deadline) == 0)
            return false;
        poll(NULL, 0, POLL_MS);
    }
    return true;
}

void sharing_end_turn(int *turn) {
    if (*turn >= 0)
        close(*turn);
    *turn = -1;
}

/* Empty if it clashes with what is running, or is there already. */
static Patch fitted(Arena *arena, const Project *project, const Patch *patch) {
    Patch fit = {0};
    for (size_t i = 0; i < patch->count; i++) {
        const FilePatch *part = &patch->items[i];
        Str running;
        Str wanted;
        Error ignored;
        if (!project_may_patch(arena, project, part->file, &ignored) ||
            !project_read_current(arena, project, part->file, &running, &ignored) ||
            !merge_texts(arena, part->before, running, patch_after(arena, part), &wanted, &ignored))
            return (Patch){0};
        patch_add_change(arena, &fit, part->file, running, wanted);
    }
    return fit;
}

Record sharing_find_heal(const Limits *limits) {
    RecordIds ids = {0};
    Error ignored;
    if (is_shared(limits))
        events_heals_of_site(limits->store, &limits->event, &ids, &ignored);
    for (size_t i = 0; i < ids.count; i++) {
        Record record;
        if (!store_get(limits->store, ids.items[i], &record, &ignored) || record.withdrawn)
            continue;
        record.patch = fitted(limits->arena, &limits->settings->project, &record.patch);
        if (record.patch.count)
            return record;
    }
    return (Record){0};
}
