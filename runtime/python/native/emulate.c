#include "emulate.h"

#include "files.h"
#include "gate.h"
#include "sandbox.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <ucontext.h>

static const long MOST_BYTES_WRITTEN = 1L << 30;

typedef struct {
    long number, arguments[5];
} Call;

static Activity activity;
static bool stops_when_refused;
static long bytes_written;
static pid_t program_pid; /* asyncio and multiprocessing disown their state under any other */

void emulate_reset(bool stop_when_refused) {
    activity = (Activity){0};
    stops_when_refused = stop_when_refused;
}

const Activity *emulate_activity(void) {
    return &activity;
}

static long refuse(long result) {
    if (stops_when_refused)
        _exit(SANDBOX_STOPPED);
    activity.refused++;
    return result;
}

static long perform(const Call *call) {
    const long *a = call->arguments;
    return gate_call(call->number, a[0], a[1], a[2], a[3], a[4]);
}

static long use_descriptor(const Call *call) {
    FileKind kind = files_kind(call->arguments[0]);
    if (kind == FILE_HIDDEN || (kind == FILE_STREAM && call->number != SYS_lseek))
        return refuse(-EIO);
    activity.effects += kind != FILE_OWN;
    return kind == FILE_STREAM ? -ESPIPE : perform(call);
}

static long change_file(const Call *call, long pretended) {
    int fd = (int)call->arguments[0];
    activity.effects++;
    if (files_kind(fd) == FILE_STREAM)
        return pretended;
    return files_kind(fd) != FILE_HIDDEN && files_make_writable(fd) ? perform(call) : refuse(-EIO);
}

static long write_bytes(const Call *call) {
    const unsigned char *bytes = (const unsigned char *)call->arguments[1];
    long size = call->arguments[2];
    bytes_written += size;
    if (bytes_written > MOST_BYTES_WRITTEN)
        return refuse(-ENOSPC);
    for (long i = 0; i < size; i++)
        activity.output_digest = (activity.output_digest + bytes[i] + 1) * 0x100000001B3U;
    long fd = call->arguments[0];
    if (files_kind(fd) == FILE_STREAM && fd == STDOUT_FILENO)
        activity.to_stdout += size;
    else if (files_kind(fd) == FILE_STREAM && fd == STDERR_FILENO)
        activity.to_stderr += size;
    else if (files_kind(fd) == FILE_STREAM)
        activity.to_other_streams += size;
    return change_file(call, size);
}

static long write_pieces(const Call *call) {
    const struct iovec *pieces = (const struct iovec *)call->arguments[1];
    long total = 0;
    for (long i = 0; i < call->arguments[2]; i++) {
        Call piece = {SYS_write, {call->arguments[0], (long)pieces[i].iov_base, (long)pieces[i].iov_len}};
        long written = write_bytes(&piece);
        if (written < 0)
            return written;
        total += written;
    }
    return total;
}

static long open_file(long folder, long path, long flags) {
    activity.effects += (flags & (O_ACCMODE | O_CREAT | O_TRUNC)) != O_RDONLY;
    long fd = files_open((int)folder, (const char *)path, (int)flags);
    files_set_kind(fd, FILE_OWN);
    return fd == -EPERM ? refuse(fd) : fd;
}

static long close_file(long fd) {
    if (files_kind(fd) == FILE_HIDDEN)
        return -EBADF;
    activity.effects += files_kind(fd) != FILE_OWN;
    files_set_kind(fd, FILE_OWN);
    return gate_call(SYS_close, fd, 0, 0, 0, 0);
}

static long duplicate(const Call *call) {
    int fd = (int)call->arguments[0];
    bool onto_hidden = call->number == SYS_dup3 && files_kind(call->arguments[1]) == FILE_HIDDEN;
    if (onto_hidden || files_kind(fd) == FILE_HIDDEN || !files_make_writable(fd))
        return refuse(-EBADF);
    activity.effects++;
    long copy = perform(call);
    files_set_kind(copy, files_kind(fd));
    return copy;
}

/* Locks are granted without being taken: a real one would hold up other processes. */
static long control_file(const Call *call) {
    switch (call->arguments[1]) {
    case F_DUPFD_CLOEXEC:
        return duplicate(call);
    case F_GETLK:
        ((struct flock *)call->arguments[2])->l_type = F_UNLCK;
        return 0;
    case F_SETLK:
    case F_SETLKW:
    case F_SETFL:
        activity.effects++;
        return 0;
    default:
        return refuse(-EINVAL);
    }
}

static long skip_sleep(void) {
    activity.sleeps++;
    return 0;
}

static long pretend(void) {
    activity.effects++;
    return 0;
}

/* Where the question is whether work can be done twice, what the first time made or removed must show. */
static long pretend_about(long folder, long path, bool makes) {
    pretend();
    if (!stops_when_refused || files_exist((int)folder, (const char *)path) != makes)
        return 0;
    return makes ? -EEXIST : -ENOENT;
}

/* libuv aborts at a refusal, which says nothing against a patch. Any other abort goes on to kill the process. */
static long refuse_signal(long number) {
    static bool is_aborting;
    if (number == SIGABRT && activity.refused && !is_aborting)
        _exit(SANDBOX_STOPPED);
    is_aborting = is_aborting || number == SIGABRT;
    return refuse(-EPERM);
}

static long play_out(const Call *call) {
    const long *a = call->arguments;
    switch (call->number) {
    case SYS_read:
    case SYS_readv:
    case SYS_pread64:
    case SYS_lseek:
        return use_descriptor(call);
    case SYS_write:
    case SYS_pwrite64:
        return write_bytes(call);
    case SYS_writev:
        return write_pieces(call);
    case SYS_ftruncate:
        return change_file(call, 0);
    case SYS_openat:
        return open_file(a[0], a[1], a[2]);
    case SYS_close:
        return close_file(a[0]);
    case SYS_dup:
    case SYS_dup3:
        return duplicate(call);
    case SYS_fcntl:
        return control_file(call);
    case SYS_ioctl:
        return a[1] == FIOCLEX || a[1] == FIONCLEX ? 0 : -ENOTTY;
    case SYS_prlimit64:
        return a[0] || a[2] ? refuse(-EPERM) : perform(call);
    case SYS_chdir:
    case SYS_fchdir:
        activity.effects++;
        return perform(call);
    case SYS_getpid:
        return program_pid;
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
        return skip_sleep();
    case SYS_mbind:
        return 0;
    case SYS_epoll_pwait:
        return a[3] == 0 ? 0 : refuse(-EPERM); /* an event loop that only looks finds nothing, and goes on */
    case SYS_tgkill:
        return refuse_signal(a[2]);
    case SYS_pselect6:
        return a[0] == 0 ? skip_sleep() : refuse(-EPERM); /* with no descriptors it is a sleep */
    case SYS_fsync:
    case SYS_fdatasync:
    case SYS_flock:
    case SYS_fchmod:
    case SYS_fchown:
        return pretend();
    case SYS_unlinkat:
    case SYS_mkdirat:
        return pretend_about(a[0], a[1], call->number == SYS_mkdirat);
#ifdef __x86_64__
    case SYS_open:
        return open_file(AT_FDCWD, a[0], a[1]);
    case SYS_dup2:
        return duplicate(&(Call){SYS_dup3, {a[0], a[1]}});
    case SYS_select:
        return a[0] == 0 ? skip_sleep() : refuse(-EPERM);
    case SYS_unlink:
    case SYS_mkdir:
    case SYS_rmdir:
        return pretend_about(AT_FDCWD, a[0], call->number == SYS_mkdir);
#endif
    default:
        return refuse(-EPERM);
    }
}

static void on_trap(int Py_UNUSED(number), siginfo_t *information, void *context) {
    int saved = errno;
    mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
#ifdef __x86_64__
    greg_t *r = machine->gregs;
    r[REG_RAX] =
        play_out(&(Call){information->si_syscall, {r[REG_RDI], r[REG_RSI], r[REG_RDX], r[REG_R10], r[REG_R8]}});
#else
    long *r = (long *)machine->regs;
    r[0] = play_out(&(Call){information->si_syscall, {r[0], r[1], r[2], r[3], r[4]}});
#endif
    errno = saved;
}

bool emulate_start(void) {
    struct sigaction action = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO};
    program_pid = getppid();
    sigset_t trap;
    sigemptyset(&trap);
    sigaddset(&trap, SIGSYS);
    return sigaction(SIGSYS, &action, NULL) == 0 && sigprocmask(SIG_UNBLOCK, &trap, NULL) == 0;
}
