/* The functions for files, folders and terminals. A replay's descriptors are only the original's numbers. */
#include "calls.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/uio.h>
#include <termios.h>

static void exchange_read_vectors(Call *call) {
    if (!call->has_failed)
        call_exchange_vectors((const struct iovec *)call->arguments[1], (size_t)(int)call->arguments[2],
                              (size_t)call->result);
}

static void exchange_control(Call *call) {
    int command = (int)call->arguments[1];
    if (!call->has_failed && (command == F_GETLK || command == F_OFD_GETLK))
        entries_exchange((void *)call->arguments[2], sizeof(struct flock));
}

static void exchange_device_control(Call *call) {
    unsigned request = (unsigned)call->arguments[1];
    size_t size = _IOC_DIR(request) & _IOC_READ ? _IOC_SIZE(request) : 0;
    if (request == FIONREAD)
        size = sizeof(int);
    if (request == TIOCGWINSZ)
        size = sizeof(struct winsize);
    if (!call->has_failed)
        entries_exchange((void *)call->arguments[2], size);
}

static void exchange_folder_entry(Call *call) {
    static _Thread_local struct dirent64 kept;
    if (call->has_failed)
        return;
    struct dirent64 *entry = call->is_replayed ? &kept : (struct dirent64 *)call->result;
    size_t size = call->is_replayed ? 0 : offsetof(struct dirent64, d_name) + strlen(entry->d_name) + 1;
    entries_exchange(&size, sizeof size);
    entries_exchange(entry, size);
    call->result = (long)entry;
}

static void give_first_argument(Call *call) {
    if (!call->has_failed)
        call->result = call->arguments[0];
}

static bool has_first_argument(const long *arguments) {
    return arguments[0] != 0;
}

// clang-format off
JOURNALED(read, .blocks = true, .filled = {RESULT_MANY(1, char)})
JOURNALED(__read_chk, .blocks = true, .filled = {RESULT_MANY(1, char)})
JOURNALED_TWICE(pread, .filled = {RESULT_MANY(1, char)})
JOURNALED(readv, .blocks = true, .exchange = exchange_read_vectors)
JOURNALED(preadv2, .exchange = exchange_read_vectors)
JOURNALED(preadv64v2, .exchange = exchange_read_vectors)
JOURNALED(write, .blocks = true, .given = MANY(1, char))
JOURNALED_TWICE(pwrite, .given = MANY(1, char))
JOURNALED(writev, .blocks = true)
JOURNALED(pwritev2, ONLY_A_RESULT)
JOURNALED(pwritev64v2, ONLY_A_RESULT)
JOURNALED_TWICE(sendfile, .blocks = true, .filled = {ONE(2, off_t)})
JOURNALED(copy_file_range, .filled = {ONE(1, off_t), ONE(3, off_t)})

JOURNALED_TWICE(open, BY_PATH(0), .blocks = true, .opens = true)
JOURNALED_TWICE(openat, BY_PATH(1), .blocks = true, .opens = true)
JOURNALED(__open_2, BY_PATH(0), .blocks = true, .opens = true)
JOURNALED(__open64_2, BY_PATH(0), .blocks = true, .opens = true)
JOURNALED(memfd_create, BY_PATH(0))
JOURNALED(pipe, .filled = {ONE(0, int[2])})
JOURNALED(pipe2, .filled = {ONE(0, int[2])})
JOURNALED(close, ONLY_A_RESULT)
JOURNALED(close_range, ONLY_A_RESULT)
JOURNALED(dup, ONLY_A_RESULT)
JOURNALED(dup2, ONLY_A_RESULT)
JOURNALED(dup3, ONLY_A_RESULT)
JOURNALED_TWICE(lseek, ONLY_A_RESULT)
JOURNALED_TWICE(ftruncate, ONLY_A_RESULT)
JOURNALED_TWICE(posix_fallocate, ONLY_A_RESULT)
JOURNALED_TWICE(posix_fadvise, ONLY_A_RESULT)
JOURNALED(fsync, .blocks = true)
JOURNALED(fdatasync, .blocks = true)
JOURNALED(msync, ONLY_A_RESULT)
JOURNALED(flock, .blocks = true)
JOURNALED_TWICE(lockf, .blocks = true)
JOURNALED_TWICE(fcntl, .blocks = true, .exchange = exchange_control)
JOURNALED(ioctl, .exchange = exchange_device_control)

JOURNALED_TWICE(stat, BY_PATH(0), .filled = {ONE(1, struct stat)})
JOURNALED_TWICE(lstat, BY_PATH(0), .filled = {ONE(1, struct stat)})
JOURNALED_TWICE(fstat, .filled = {ONE(1, struct stat)})
JOURNALED_TWICE(fstatat, BY_PATH(1), .filled = {ONE(2, struct stat)})
JOURNALED_TWICE(__xstat, BY_PATH(1), .filled = {ONE(2, struct stat)})
JOURNALED_TWICE(__lxstat, BY_PATH(1), .filled = {ONE(2, struct stat)})
JOURNALED_TWICE(__fxstat, .filled = {ONE(2, struct stat)})
JOURNALED_TWICE(__fxstatat, BY_PATH(2), .filled = {ONE(3, struct stat)})
JOURNALED(statx, BY_PATH(1), .filled = {ONE(4, struct statx)})
JOURNALED_TWICE(statvfs, BY_PATH(0), .filled = {ONE(1, struct statvfs)})
JOURNALED_TWICE(fstatvfs, .filled = {ONE(1, struct statvfs)})
JOURNALED(access, BY_PATH(0))
JOURNALED(faccessat, BY_PATH(1))
JOURNALED(readlink, BY_PATH(0), .filled = {RESULT_MANY(1, char)})
JOURNALED(readlinkat, BY_PATH(1), .filled = {RESULT_MANY(2, char)})
JOURNALED(listxattr, BY_PATH(0), .filled = {RESULT_MANY(1, char)})
JOURNALED(llistxattr, BY_PATH(0), .filled = {RESULT_MANY(1, char)})
JOURNALED(getxattr, BY_PATH(0), .filled = {RESULT_MANY(2, char)})
JOURNALED(setxattr, BY_PATH(0))

JOURNALED(opendir, BY_PATH(0), .gives_pointer = true)
JOURNALED(fdopendir, .gives_pointer = true)
JOURNALED_TWICE(readdir, .gives_pointer = true, .exchange = exchange_folder_entry)
JOURNALED(rewinddir, ONLY_A_RESULT)
JOURNALED(dirfd, ONLY_A_RESULT)
JOURNALED(closedir, ONLY_A_RESULT)
JOURNALED(getcwd, .gives_pointer = true, .filled = {TEXT(0)}, .is_of_interest = has_first_argument,
          .exchange = give_first_argument)
JOURNALED(chdir, BY_PATH(0), .is_redone = true)
JOURNALED(fchdir, ONLY_A_RESULT)

JOURNALED(mkdir, BY_PATH(0))
JOURNALED(mkdirat, BY_PATH(1))
JOURNALED(mkfifo, BY_PATH(0))
JOURNALED(rmdir, BY_PATH(0))
JOURNALED(unlink, BY_PATH(0))
JOURNALED(unlinkat, BY_PATH(1))
JOURNALED(remove, BY_PATH(0))
JOURNALED(rename, BY_PATH(0))
JOURNALED(renameat, BY_PATH(1))
JOURNALED(link, BY_PATH(0))
JOURNALED(linkat, BY_PATH(1))
JOURNALED(symlink, BY_PATH(0))
JOURNALED(symlinkat, BY_PATH(0))
JOURNALED_TWICE(truncate, BY_PATH(0))
JOURNALED(chmod, BY_PATH(0))
JOURNALED(fchmod, ONLY_A_RESULT)
JOURNALED(fchmodat, BY_PATH(1))
JOURNALED(chown, BY_PATH(0))
JOURNALED(lchown, BY_PATH(0))
JOURNALED(fchown, ONLY_A_RESULT)
JOURNALED(fchownat, BY_PATH(1))
JOURNALED(utimes, BY_PATH(0))
JOURNALED(utimensat, BY_PATH(1))
JOURNALED(futimens, ONLY_A_RESULT)
JOURNALED(umask, ONLY_A_RESULT)
JOURNALED(shm_open, BY_PATH(0))
JOURNALED(shm_unlink, BY_PATH(0))

JOURNALED(isatty, ONLY_A_RESULT)
JOURNALED(tcgetattr, .filled = {ONE(1, struct termios)})
JOURNALED(tcsetattr, ONLY_A_RESULT)
JOURNALED(openpty, .filled = {ONE(0, int), ONE(1, int)})
// clang-format on
