/* Where the file system allows, a new text is written without a name, so that a kill leaves nothing behind. */
#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* New contents, on disk and still open. */
typedef struct {
    int fd;
    const char *unnamed; /* its path under /proc; NULL if it has its temporary name already */
    const char *temporary, *target;
} Staged;

static bool inherit_access(int fd, const char *target) {
    struct stat old;
    if (stat(target, &old) != 0)
        return errno == ENOENT;
    /* Only root may give a file away; for anyone else it becomes theirs, as it does in an editor. */
    if (fchown(fd, old.st_uid, old.st_gid) != 0 && errno != EPERM && errno != EINVAL)
        return false;
    return fchmod(fd, old.st_mode & ALLPERMS) == 0;
}

static bool write_bytes(void *bytes, int fd) {
    return file_write_all(fd, *(const Str *)bytes);
}

static void discard(const Staged *staged) {
    unlink(staged->temporary);
    close(staged->fd);
}

static bool stage(Arena *arena, const char *path, FileWriter writer, Staged *out, Error *err) {
    static atomic_uint serial;
    *out = (Staged){.target = path_resolve_new(arena, path)};
    if (!out->target)
        return error_errno(err, errno, "cannot write '%s'", path);
    const char *folder = path_folder(arena, out->target);
    const char *name = str_format(arena, ".darn-%d-%" PRId64 "-%u.tmp", getpid(), clock_wall_ms(), serial++);
    out->temporary = path_join(arena, folder, name);

    out->fd = path_exists("/proc/self/fd") ? open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, 0666) : -1;
    if (out->fd >= 0)
        out->unnamed = str_format(arena, "/proc/self/fd/%d", out->fd);
    else
        out->fd = open(out->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (out->fd < 0)
        return error_errno(err, errno, "cannot write '%s'", path);
    if (inherit_access(out->fd, out->target) && writer.write(writer.self, out->fd) && fsync(out->fd) == 0)
        return true;
    int cause = errno;
    discard(out);
    return error_errno(err, cause, "cannot write '%s'", path);
}

/* 0, or the error's number. It may run in a fork of a process with threads. */
static int publish(const Staged *staged, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Staged *own = &staged[i];
        if ((own->unnamed && linkat(AT_FDCWD, own->unnamed, AT_FDCWD, own->temporary, AT_SYMLINK_FOLLOW) != 0) ||
            rename(own->temporary, own->target) != 0)
            return errno;
    }
    return 0;
}

/* No call renames several files. So a child does it: if darn is killed it finishes, and if it is killed darn is left to
 * undo its work. */
static int publish_together(const Staged *staged, size_t count) {
    int outcome[2];
    if (count < 2 || pipe2(outcome, O_CLOEXEC) != 0)
        return publish(staged, count);
    int cause = EINTR;
    pid_t child = fork();
    if (child == 0) {
        setsid();
        cause = publish(staged, count);
        _exit(write(outcome[1], &cause, sizeof cause) != sizeof cause);
    }
    close(outcome[1]);
    if (child < 0)
        cause = publish(staged, count);
    else if (TEMP_FAILURE_RETRY(read(outcome[0], &cause, sizeof cause)) != sizeof cause)
        cause = EINTR;
    close(outcome[0]);
    if (child > 0)
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    return cause;
}

bool file_replace_by(Arena *arena, const char *path, FileWriter writer, Error *err) {
    Staged staged;
    if (!stage(arena, path, writer, &staged, err))
        return false;
    int cause = publish(&staged, 1);
    discard(&staged);
    return cause == 0 || error_errno(err, cause, "cannot replace '%s'", staged.target);
}

bool file_replace(Arena *arena, const char *path, Str bytes, Error *err) {
    return file_replace_by(arena, path, (FileWriter){&bytes, write_bytes}, err);
}

static bool is_published(const Staged *staged) {
    struct stat own;
    struct stat there;
    return fstat(staged->fd, &own) == 0 && stat(staged->target, &there) == 0 && own.st_ino == there.st_ino;
}

static void restore(Arena *arena, const FileUpdate *updates, const Staged *staged, size_t count, int cause,
                    Error *err) {
    size_t published = 0;
    while (published < count && is_published(&staged[published]))
        published++;
    error_record(err, cause, "cannot replace '%s'", staged[MIN(published, count - 1)].target);
    for (size_t i = 0; i < published; i++)
        if (!file_replace(arena, updates[i].path, updates[i].before, &(Error){0}))
            error_prefix(err, "'%s' " FILE_LEFT_CHANGED, updates[i].path);
}

bool file_replace_all(Arena *arena, const FileUpdate *updates, size_t count, Error *err) {
    Staged *staged = ARENA_NEW(arena, Staged, count);
    size_t written = 0;
    for (; written < count; written++) {
        Str after = updates[written].after;
        if (!stage(arena, updates[written].path, (FileWriter){&after, write_bytes}, &staged[written], err))
            break;
    }
    int cause = written == count ? publish_together(staged, count) : 0;
    if (cause)
        restore(arena, updates, staged, count, cause, err);
    for (size_t i = 0; i < written; i++)
        discard(&staged[i]);
    return written == count && cause == 0;
}
