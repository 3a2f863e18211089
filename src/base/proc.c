#include "base/proc.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { USUAL_OUTPUT_BYTES = 1 << 20, MOST_ERROR_BYTES = 4096, EXIT_POLL_MS = 2 };

/* Zero, or an errno value. */
static int spawn(const ProcCommand *command, int input, int output, int errors, pid_t *pid) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (errors >= 0)
        posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    if (command->folder)
        posix_spawn_file_actions_addchdir_np(&actions, command->folder);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

    char *const *env = command->env ? (char *const *)command->env : environ;
    int failure = posix_spawnp(pid, command->argv[0], &actions, &attributes, (char *const *)command->argv, env);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static Str collect_output(Arena *arena, int fd, size_t most_bytes, int64_t deadline) {
    Buf output = {.arena = arena};
    struct pollfd watched[] = {{.fd = fd, .events = POLLIN}, {.fd = interrupt_descriptor(), .events = POLLIN}};
    while (clock_left_ms(deadline) && TEMP_FAILURE_RETRY(poll(watched, 2, clock_left_ms(deadline))) > 0 &&
           !interrupt_is_pending()) {
        char chunk[4096];
        ssize_t got = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof chunk));
        if (got <= 0)
            break;
        if (output.len < (most_bytes ? most_bytes : USUAL_OUTPUT_BYTES))
            buf_add(&output, (Str){chunk, (size_t)got});
    }
    return buf_str(&output);
}

/* Leaves the child unreaped, so that its group's id cannot be reused before the group is killed. */
static bool ends_by(pid_t pid, int64_t deadline) {
    for (;;) {
        siginfo_t info = {0};
        if (waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid)
            return true;
        if (!clock_left_ms(deadline) || interrupt_is_pending())
            return false;
        poll(NULL, 0, EXIT_POLL_MS);
    }
}

static void finish(pid_t pid, int64_t deadline, ProcResult *out) {
    bool ended = ends_by(pid, deadline);
    kill(-pid, SIGKILL);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    out->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    if (ended)
        out->end = WIFEXITED(status) ? PROC_EXITED : PROC_SIGNALED;
    else
        out->end = PROC_TIMED_OUT;
}

static Str first_bytes(Arena *arena, int fd) {
    char bytes[MOST_ERROR_BYTES];
    ssize_t got = fd >= 0 ? pread(fd, bytes, sizeof bytes, 0) : 0;
    return str_copy(arena, (Str){bytes, (size_t)MAX(got, 0)});
}

static bool run_from(Arena *arena, const ProcCommand *command, int input, ProcResult *out, Error *err) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_errno(err, errno, "cannot make a pipe");
    pid_t pid = 0;
    int errors = command->keeps_errors ? memfd_create("errors", MFD_CLOEXEC) : -1;
    int failure = spawn(command, input, ends[1], errors, &pid);
    close(ends[1]);
    if (!failure) {
        int64_t deadline = clock_now_ms() + command->timeout_ms;
        out->output = collect_output(arena, ends[0], command->most_output_bytes, deadline);
        finish(pid, deadline, out);
        out->errors = first_bytes(arena, errors);
    }
    if (errors >= 0)
        close(errors);
    close(ends[0]);
    return failure ? error_errno(err, failure, "cannot run '%s'", command->argv[0]) : true;
}

/* The input is a file in memory, since a pipe would fill and block if the child did not read it. */
bool proc_execute(Arena *arena, const ProcCommand *command, ProcResult *out, Error *err) {
    int fd = file_in_memory(command->input);
    if (fd < 0)
        return error_errno(err, errno, "cannot prepare the input of '%s'", command->argv[0]);
    bool ok = run_from(arena, command, fd, out, err);
    close(fd);
    return ok;
}

bool proc_feed(Arena *arena, const char *const *argv, Str input, int timeout_ms, ProcResult *out, Error *err) {
    return proc_execute(arena, &(ProcCommand){.argv = argv, .input = input, .timeout_ms = timeout_ms}, out, err);
}

bool proc_run(Arena *arena, const char *const *argv, int timeout_ms, ProcResult *out, Error *err) {
    return proc_feed(arena, argv, (Str){0}, timeout_ms, out, err);
}

void proc_reset_signals(void) {
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}
