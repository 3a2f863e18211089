#include "live/revival.h"

#include "base/family.h"
#include "live/door.h"
#include "live/image.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

static bool restore(Arena *arena, Revival *revival, Error *err) {
    Criu criu = criu_find(arena);
    if (!criu.is_ready)
        return error_set(err, "%s", criu.detail);
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* so that all of it can be ended, and its ids freed */
    return image_restore(arena, &criu, revival->folder, &revival->program, err);
}

bool revival_begin(Arena *arena, Store *store, const Record *record, Revival *out, Error *err) {
    *out = (Revival){.folder = image_find(arena, record->hold, err)};
    if (!out->folder || (criu_has_dumped(arena, out->folder) && !restore(arena, out, err)))
        return false;
    if (image_set_asleep(arena, out->folder, false, err) && door_await(store_folder(store), record->hold))
        return true;
    revival_undo(arena, store, record, out);
    return error_set(err, "its engine did not wake");
}

void revival_undo(Arena *arena, Store *store, const Record *record, const Revival *revival) {
    if (!revival->program)
        return;
    /* The engine goes first, or it would record the program's end. */
    pid_t engine = door_listener(store_folder(store), record->hold);
    if (engine > 0) {
        kill(revival->program, SIGSTOP);
        kill(engine, SIGKILL);
    }
    int proc = open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    family_end(proc);
    close(proc);
    door_close(arena, store_folder(store), record->hold, -1);
    Error ignored;
    store_set_suspended(store, record->id, true, &ignored);
}
