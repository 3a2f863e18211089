#include "base/file.h"

#include "base/clock.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FILE_MIB = 64, FIRST_ROOM = 4096 };

/* New contents, written beside their target. */
typedef struct {
    const char *temporary, *target;
} Staged;

/* A regular file says how much room it needs, and so is read at one go. */
static bool read_all(Arena *arena, int fd, const char *path, size_t most_mib, Str *out, Error *err) {
    struct stat status;
    size_t size = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    size_t room = size ? MIN(size, most_mib << 20) + 1 : FIRST_ROOM;
    char *bytes = arena_alloc(arena, room + 1, 1);
    for (*out = (Str){bytes, 0}; out->len <= most_mib << 20;) {
        if (out->len == room) {
            room *= 2;
            bytes = memcpy(arena_alloc(arena, room + 1, 1), bytes, out->len);
            out->data = bytes;
        }
        ssize_t got = TEMP_FAILURE_RETRY(read(fd, bytes + out->len, room - out->len));
        if (got <= 0)
            return got == 0 || error_errno(err, errno, "cannot read '%s'", path);
        out->len += (size_t)got;
    }
    return error_set(err, "'%s' is larger than %zu MiB", path, most_mib);
}

bool file_read_large(Arena *arena, const char *path, size_t most_mib, Str *out, Error *err) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_errno(err, errno, "cannot open '%s'", path);
    bool ok = read_all(arena, fd, path, most_mib, out, err);
    close(fd);
    return ok;
}

bool file_read(Arena *arena, const char *path, Str *out, Error *err) {
    return file_read_large(arena, path, MAX_FILE_MIB, out, err);
}

bool file_write_all(int fd, Str bytes) {
    while (bytes.len) {
        ssize_t written = TEMP_FAILURE_RETRY(write(fd, bytes.data, bytes.len));
        if (written < 0)
            return false;
        bytes = str_skip(bytes, (size_t)written);
    }
    return true;
}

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

static bool stage(Arena *arena, const char *path, FileWriter writer, Staged *out, Error *err) {
    static unsigned serial;
    out->target = path_resolve_new(arena, path);
    if (!out->target)
        return error_errno(err, errno, "cannot write '%s'", path);
    const char *name = str_format(arena, ".darn-%d-%" PRId64 "-%u.tmp", getpid(), clock_wall_ms(), serial++);
    out->temporary = path_join(arena, path_folder(arena, out->target), name);

    int fd = open(out->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0)
        return error_errno(err, errno, "cannot write '%s'", path);
    bool ok = inherit_access(fd, out->target) && writer.write(writer.self, fd) && fsync(fd) == 0;
    int cause = errno;
    close(fd);
    if (ok)
        return true;
    unlink(out->temporary);
    return error_errno(err, cause, "cannot write '%s'", path);
}

static bool publish(const Staged *staged, Error *err) {
    if (rename(staged->temporary, staged->target) == 0)
        return true;
    int cause = errno;
    unlink(staged->temporary);
    return error_errno(err, cause, "cannot replace '%s'", staged->target);
}

bool file_replace_by(Arena *arena, const char *path, FileWriter writer, Error *err) {
    Staged staged;
    return stage(arena, path, writer, &staged, err) && publish(&staged, err);
}

bool file_replace(Arena *arena, const char *path, Str bytes, Error *err) {
    return file_replace_by(arena, path, (FileWriter){&bytes, write_bytes}, err);
}

static void restore(Arena *arena, const FileUpdate *updates, size_t count, Error *err) {
    for (size_t i = 0; i < count; i++) {
        Error ignored;
        if (!file_replace(arena, updates[i].path, updates[i].before, &ignored))
            error_prefix(err, "'%s' was changed and could not be put back", updates[i].path);
    }
}

bool file_replace_all(Arena *arena, const FileUpdate *updates, size_t count, Error *err) {
    Staged *staged = ARENA_NEW(arena, Staged, count);
    size_t written = 0;
    for (; written < count; written++) {
        Str after = updates[written].after;
        if (!stage(arena, updates[written].path, (FileWriter){&after, write_bytes}, &staged[written], err))
            break;
    }
    size_t published = 0;
    while (written == count && published < count && publish(&staged[published], err))
        published++;
    if (published == count)
        return true;

    for (size_t i = published; i < written; i++)
        unlink(staged[i].temporary);
    restore(arena, updates, published, err);
    return false;
}

int file_lock_folder(const char *folder) {
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0 || TEMP_FAILURE_RETRY(flock(fd, LOCK_EX)) == 0)
        return fd;
    close(fd);
    return -1;
}
