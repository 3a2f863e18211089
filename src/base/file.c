#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FILE_MIB = 64, FIRST_ROOM = 4096 };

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

int file_in_memory(Str bytes) {
    int fd = memfd_create("input", MFD_CLOEXEC);
    if (fd < 0 || (file_write_all(fd, bytes) && lseek(fd, 0, SEEK_SET) == 0))
        return fd;
    int cause = errno;
    close(fd);
    errno = cause;
    return -1;
}

int file_lock_folder(const char *folder) {
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0 || TEMP_FAILURE_RETRY(flock(fd, LOCK_EX)) == 0)
        return fd;
    close(fd);
    return -1;
}
