/* Preloaded into darn: numbers its file and process calls, over all its processes, and spoils one.
 *
 * $FAULTS_PLAN names a file that holds a Plan. Other programs are left alone. */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SPOILT_NAME_BYTES = 32 };

typedef struct {
    _Atomic int64_t calls; /* so far */
    int64_t spoilt;        /* the number of the call to spoil, from 1 */
    int64_t kills;         /* whether its process is killed; otherwise the call fails */
    char name[SPOILT_NAME_BYTES];
} Plan;

static Plan *plan;
/* The sandbox reads /proc/PID/stat of the machine's every process, again and again. Those calls are not numbered. */
static _Thread_local int census = -1;

__attribute__((constructor)) static void read_plan(void) {
    const char *path = getenv("FAULTS_PLAN");
    if (!path || strcmp(program_invocation_short_name, "darn") != 0)
        return;
    int fd = (int)syscall(SYS_openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC);
    void *shared = mmap(NULL, sizeof *plan, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    plan = shared == MAP_FAILED ? NULL : shared;
    close(fd);
}

static bool is_spoilt(const char *name) {
    if (!plan || ++plan->calls != plan->spoilt)
        return false;
    snprintf(plan->name, sizeof plan->name, "%s", name);
    if (plan->kills)
        kill(getpid(), SIGKILL);
    errno = EIO;
    return true;
}

static bool has_mode(int flags) {
    return flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;
}

#define NEXT(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

#define SPOIL(Result, failure, name, parameters, arguments)                                                            \
    Result name parameters {                                                                                           \
        return is_spoilt(#name) ? failure : NEXT(name) arguments;                                                      \
    }

#define SPOIL_OPEN(name)                                                                                               \
    int name(const char *path, int flags, ...) {                                                                       \
        va_list rest;                                                                                                  \
        va_start(rest, flags);                                                                                         \
        mode_t mode = has_mode(flags) ? va_arg(rest, mode_t) : 0;                                                      \
        va_end(rest);                                                                                                  \
        return is_spoilt(#name) ? -1 : NEXT(name)(path, flags, mode);                                                  \
    }

// clang-format off
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int openat(int folder, const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = has_mode(flags) ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if (strstr(path, "/stat"))
        return census = NEXT(openat)(folder, path, flags, mode);
    return is_spoilt("openat") ? -1 : NEXT(openat)(folder, path, flags, mode);
}

ssize_t read(int fd, void *into, size_t count) {
    bool is_census = fd == census;
    census = -1;
    return !is_census && is_spoilt("read") ? -1 : NEXT(read)(fd, into, count);
}

SPOIL_OPEN(open)
SPOIL_OPEN(open64)
SPOIL(DIR *, NULL, opendir, (const char *a), (a))
SPOIL(ssize_t, -1, pread64, (int a, void *b, size_t c, off64_t d), (a, b, c, d))
SPOIL(ssize_t, -1, pread, (int a, void *b, size_t c, off_t d), (a, b, c, d))
SPOIL(ssize_t, -1, pwrite, (int a, const void *b, size_t c, off_t d), (a, b, c, d))
SPOIL(ssize_t, -1, sendfile, (int a, int b, off_t *c, size_t d), (a, b, c, d))
SPOIL(ssize_t, -1, readlink, (const char *a, char *b, size_t c), (a, b, c))
SPOIL(ssize_t, -1, write, (int a, const void *b, size_t c), (a, b, c))
SPOIL(ssize_t, -1, pwrite64, (int a, const void *b, size_t c, off64_t d), (a, b, c, d))
SPOIL(int, -1, ftruncate, (int a, off_t b), (a, b))
SPOIL(int, -1, ftruncate64, (int a, off64_t b), (a, b))
SPOIL(int, -1, fsync, (int a), (a))
SPOIL(int, -1, fdatasync, (int a), (a))
SPOIL(int, -1, flock, (int a, int b), (a, b))
SPOIL(int, -1, access, (const char *a, int b), (a, b))
SPOIL(int, -1, stat, (const char *a, struct stat *b), (a, b))
SPOIL(int, -1, stat64, (const char *a, struct stat64 *b), (a, b))
SPOIL(int, -1, lstat, (const char *a, struct stat *b), (a, b))
SPOIL(int, -1, lstat64, (const char *a, struct stat64 *b), (a, b))
SPOIL(int, -1, fstat, (int a, struct stat *b), (a, b))
SPOIL(int, -1, fstat64, (int a, struct stat64 *b), (a, b))
SPOIL(int, -1, fstatat, (int a, const char *b, struct stat *c, int d), (a, b, c, d))
SPOIL(char *, NULL, realpath, (const char *a, char *b), (a, b))
SPOIL(int, -1, fchmod, (int a, mode_t b), (a, b))
SPOIL(int, -1, fchown, (int a, uid_t b, gid_t c), (a, b, c))
SPOIL(int, -1, mkdir, (const char *a, mode_t b), (a, b))
SPOIL(char *, NULL, mkdtemp, (char *a), (a))
SPOIL(int, -1, rmdir, (const char *a), (a))
SPOIL(int, -1, unlink, (const char *a), (a))
SPOIL(int, -1, unlinkat, (int a, const char *b, int c), (a, b, c))
SPOIL(int, -1, chmod, (const char *a, mode_t b), (a, b))
SPOIL(int, -1, chdir, (const char *a), (a))
SPOIL(int, -1, futimens, (int a, const struct timespec b[2]), (a, b))
SPOIL(FILE *, NULL, fopen, (const char *a, const char *b), (a, b))
SPOIL(int, -1, rename, (const char *a, const char *b), (a, b))
SPOIL(int, -1, linkat, (int a, const char *b, int c, const char *d, int e), (a, b, c, d, e))
SPOIL(int, -1, symlink, (const char *a, const char *b), (a, b))
SPOIL(int, -1, memfd_create, (const char *a, unsigned b), (a, b))
SPOIL(int, -1, pipe2, (int a[2], int b), (a, b))
SPOIL(int, -1, socketpair, (int a, int b, int c, int d[2]), (a, b, c, d))
SPOIL(pid_t, -1, fork, (void), ())
SPOIL(int, -1, execvp, (const char *a, char *const b[]), (a, b))
SPOIL(int, EIO, posix_spawn, (pid_t *a, const char *b, const posix_spawn_file_actions_t *c, const posix_spawnattr_t *d,
                              char *const e[], char *const f[]), (a, b, c, d, e, f))
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
// clang-format on
