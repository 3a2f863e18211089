#include "files.h"

#include "gate.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

enum { MAX_DESCRIPTORS = 1 << 20, MAX_COPIES = 64, CHUNK = 1 << 14, HIDDEN_BASE = 200 };
enum { MEMORY_DEVICES = 1, DEVICE_NULL = 3, DEVICE_ZERO = 5, DEVICE_RANDOM = 8, DEVICE_URANDOM = 9 };
static const off_t LARGEST_COPY = (off_t)256 << 20;

static struct {
    unsigned char kind;
    bool copy_on_write, write_only, appends;
} descriptors[MAX_DESCRIPTORS];

static struct {
    char path[PATH_MAX];
    int fd;
} copies[MAX_COPIES];
static int copy_count;

FileKind files_kind(long fd) {
    return fd >= 0 && fd < MAX_DESCRIPTORS ? descriptors[fd].kind : FILE_OWN;
}

void files_set_kind(long fd, FileKind kind) {
    if (fd >= 0 && fd < MAX_DESCRIPTORS) {
        descriptors[fd].kind = (unsigned char)kind;
        descriptors[fd].copy_on_write = false;
    }
}

static int open_to_read(int folder, const char *path, int flags) {
    return (int)gate_call(SYS_openat, folder, (long)path, flags & ~(O_ACCMODE | O_CREAT | O_TRUNC | O_EXCL), 0, 0);
}

static long seek(int fd, long offset, int whence) {
    return gate_call(SYS_lseek, fd, offset, whence, 0, 0);
}

/* Puts `stand_in` in the place of `fd`, and closes it. */
static bool replace(int fd, int stand_in) {
    bool replaced = stand_in >= 0 && gate_call(SYS_dup3, stand_in, fd, 0, 0, 0) >= 0;
    gate_close(stand_in);
    return replaced;
}

/* A file in memory as long as `source`, which may be negative for none. */
static int copy_of(int source, bool with_content) {
    struct stat status = {0};
    if (source >= 0 && (fstat(source, &status) != 0 || (with_content && status.st_size > LARGEST_COPY)))
        return -EFBIG;
    int copy = (int)gate_call(SYS_memfd_create, (long)"darn", MFD_CLOEXEC, 0, 0, 0);
    gate_call(SYS_ftruncate, copy, status.st_size, 0, 0, 0);
    char chunk[CHUNK];
    for (long done = 0, got; with_content && done < status.st_size; done += got) {
        got = gate_call(SYS_pread64, source, (long)chunk, sizeof chunk, done, 0);
        if (got <= 0 || gate_call(SYS_pwrite64, copy, (long)chunk, got, done, 0) != got)
            break;
    }
    return copy;
}

bool files_make_writable(int fd) {
    if (fd < 0 || fd >= MAX_DESCRIPTORS || !descriptors[fd].copy_on_write)
        return true;
    int copy = copy_of(fd, !descriptors[fd].write_only);
    seek(copy, seek(fd, 0, SEEK_CUR), SEEK_SET);
    gate_call(SYS_fcntl, copy, F_SETFL, descriptors[fd].appends ? O_APPEND : 0, 0, 0);
    descriptors[fd].copy_on_write = copy < 0;
    return replace(fd, copy);
}

static bool reopen(int fd) {
    char link[64];
    (void)snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    int again = open_to_read(AT_FDCWD, link, O_RDONLY);
    if (again < 0)
        return false;
    int flags = fcntl(fd, F_GETFL);
    if (!descriptors[fd].copy_on_write) { /* else a fork of a fork, which knows the first mode already */
        descriptors[fd].copy_on_write = (flags & O_ACCMODE) != O_RDONLY;
        descriptors[fd].write_only = (flags & O_ACCMODE) == O_WRONLY;
        descriptors[fd].appends = flags & O_APPEND;
    }
    descriptors[fd].kind = FILE_INHERITED;
    seek(again, seek(fd, 0, SEEK_CUR), SEEK_SET);
    return replace(fd, again);
}

static bool isolate(int fd) {
    struct stat status;
    if (fd >= MAX_DESCRIPTORS || fstat(fd, &status) != 0)
        return false;
    if ((S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) && reopen(fd))
        return true;
    files_set_kind(fd, FILE_STREAM);
    return replace(fd, open_to_read(AT_FDCWD, "/dev/null", O_RDONLY));
}

bool files_isolate(int channel) {
    int listing = open_to_read(AT_FDCWD, "/proc/self/fd", O_DIRECTORY);
    _Alignas(struct dirent64) char entries[CHUNK];
    bool ok = listing >= 0;
    for (long size; ok && (size = syscall(SYS_getdents64, listing, entries, sizeof entries)) > 0;) {
        for (long at = 0; ok && at < size; at += ((struct dirent64 *)(entries + at))->d_reclen) {
            const char *name = ((struct dirent64 *)(entries + at))->d_name;
            int fd = (int)strtol(name, NULL, 10);
            ok = name[0] == '.' || fd == listing || fd == channel || isolate(fd);
        }
    }
    gate_close(listing);
    files_set_kind(channel, FILE_HIDDEN);
    return ok;
}

static int find_copy(const char *path) {
    for (int i = 0; i < copy_count; i++)
        if (strcmp(copies[i].path, path) == 0)
            return copies[i].fd;
    return -1;
}

static int add_copy(int folder, const char *path, int flags) {
    if (copy_count == MAX_COPIES || strlen(path) >= PATH_MAX)
        return -EPERM;
    int source = open_to_read(folder, path, O_RDONLY);
    int copy = copy_of(flags & O_TRUNC ? -1 : source, true);
    if (copy == -EFBIG && (flags & O_ACCMODE) == O_WRONLY)
        copy = copy_of(source, false);
    gate_close(source);
    int hidden = (int)gate_call(SYS_fcntl, copy, F_DUPFD_CLOEXEC, HIDDEN_BASE, 0, 0);
    gate_close(copy);
    if (hidden < 0)
        return -EPERM;
    files_set_kind(hidden, FILE_HIDDEN);
    memcpy(copies[copy_count].path, path, strlen(path) + 1);
    copies[copy_count++].fd = hidden;
    return hidden;
}

/* Every open of a copy shares one offset, which is right unless the file is open twice at once. */
static long open_copy(int copy, int flags) {
    if (!files_make_writable(copy))
        return -EPERM;
    if (flags & O_TRUNC)
        gate_call(SYS_ftruncate, copy, 0, 0, 0, 0);
    seek(copy, 0, flags & O_APPEND ? SEEK_END : SEEK_SET);
    return gate_call(SYS_fcntl, copy, F_DUPFD_CLOEXEC, 0, 0, 0);
}

/* Merely opening a pipe or a device can be felt outside. */
static bool is_safe_to_open(const struct stat *status) {
    if (S_ISREG(status->st_mode) || S_ISDIR(status->st_mode))
        return true;
    unsigned device = minor(status->st_rdev);
    return S_ISCHR(status->st_mode) && major(status->st_rdev) == MEMORY_DEVICES &&
           (device == DEVICE_NULL || device == DEVICE_ZERO || device == DEVICE_RANDOM || device == DEVICE_URANDOM);
}

long files_open(int folder, const char *path, int flags) {
    struct stat status;
    bool writes = (flags & O_ACCMODE) != O_RDONLY || flags & (O_CREAT | O_TRUNC);
    bool exists = fstatat(folder, path, &status, 0) == 0;
    int copy = find_copy(path);
    if (exists && !is_safe_to_open(&status))
        return -EPERM;
    if (flags & O_CREAT && flags & O_EXCL && exists)
        return -EEXIST;
    if (copy < 0 && (!writes || (!exists && !(flags & O_CREAT))))
        return open_to_read(folder, path, flags);
    if (copy < 0)
        copy = add_copy(folder, path, flags);
    return copy < 0 ? copy : open_copy(copy, flags);
}

bool files_exist(int folder, const char *path) {
    struct stat status;
    return find_copy(path) >= 0 || fstatat(folder, path, &status, AT_SYMLINK_NOFOLLOW) == 0;
}
