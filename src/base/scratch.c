#include "base/scratch.h"

#include "base/folder.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#define SCRATCH_PREFIX "darn-scratch-"
enum { SCRATCH_GRACE_SECONDS = 60 };

bool scratch_is_one(const char *path) {
    return str_starts(str_from(path_base(path)), SCRATCH_PREFIX);
}

/* -1 if another process has it. */
static int try_lock(const char *folder) {
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) == 0)
        return fd;
    close(fd);
    return -1;
}

static void sweep(Arena *arena, const char *parent) {
    Strings names = folder_names(arena, parent);
    for (size_t i = 0; i < names.count; i++) {
        Scratch left = {.path = path_join(arena, parent, names.items[i])};
        struct stat status;
        if (!scratch_is_one(left.path) || lstat(left.path, &status) != 0 || status.st_uid != getuid() ||
            time(NULL) - status.st_mtime < SCRATCH_GRACE_SECONDS)
            continue;
        left.lock = try_lock(left.path);
        if (left.lock >= 0)
            scratch_remove(&left);
    }
}

bool scratch_make(Arena *arena, Scratch *out, Error *err) {
    const char *given = getenv("TMPDIR");
    const char *named = given && given[0] ? given : "/tmp";
    const char *parent = path_resolve(arena, named);
    char *pattern = parent ? (char *)path_join(arena, parent, SCRATCH_PREFIX "XXXXXX") : NULL;
    if (!pattern || !mkdtemp(pattern)) {
        error_record(err, errno, "cannot make a scratch folder in '%s'", named);
        return error_hint(err, "TMPDIR names another place");
    }
    *out = (Scratch){pattern, try_lock(pattern)};
    sweep(arena, parent);
    return true;
}

void scratch_remove(Scratch *scratch) {
    if (!scratch->path)
        return;
    folder_remove(scratch->path);
    if (scratch->lock >= 0)
        close(scratch->lock);
    *scratch = (Scratch){0};
}
