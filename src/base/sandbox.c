/* Three processes serve a command. The keeper watches from outside; its child, the first process of the namespaces,
 * builds the walls and waits; the grandchild becomes the command. Whichever learns of the ending first reports it. */
#include "base/sandbox.h"

#include "base/clock.h"
#include "base/family.h"
#include "base/interrupt.h"
#include "base/proc.h"
#include "base/sandbox_walls.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WATCH_MS = 100, TRIAL_MS = 10000, MOST_CAPABILITIES = 64, CROWD = 64 };
enum { LINE_FD = SANDBOX_CHANNEL_FD + 1, INTERRUPT_FD, FIRST_SPARE_FD };
enum { MOST_SECLUDED_FILE_BYTES = 64 << 20, MOST_SECLUDED_THREADS = 4096 };
static const rlim_t MOST_FILE_BYTES = (rlim_t)2 << 30;

bool walls_fail(Ending *failure, const char *format, ...) {
    *failure = (Ending){.kind = ENDED_UNSTARTED, .code = errno};
    va_list args;
    va_start(args, format);
    vsnprintf(failure->stage, sizeof failure->stage, format, args);
    va_end(args);
    return false;
}

static void report(const Ending *ending) {
    send(LINE_FD, ending, sizeof *ending, MSG_NOSIGNAL);
}

static _Noreturn void report_and_exit(const Ending *ending) {
    report(ending);
    _exit(0);
}

static void close_other_descriptors(void) {
    DIR *listing = opendir("/proc/self/fd");
    for (const struct dirent *entry = listing ? readdir(listing) : NULL; entry; entry = readdir(listing)) {
        int fd = (int)strtol(entry->d_name, NULL, 10);
        if (fd > STDERR_FILENO && (fd < SANDBOX_CHANNEL_FD || fd >= FIRST_SPARE_FD) && fd != dirfd(listing))
            close(fd);
    }
    if (listing)
        closedir(listing);
}

static void arrange_descriptors(const SandboxCommand *command, int line) {
    static const int targets[] = {STDIN_FILENO,       STDOUT_FILENO, STDERR_FILENO,
                                  SANDBOX_CHANNEL_FD, LINE_FD,       INTERRUPT_FD};
    int sources[] = {command->input, command->output, command->errors, command->channel, line, interrupt_descriptor()};
    int nothing = open("/dev/null", O_RDWR);
    for (size_t i = 0; i < COUNT(sources); i++)
        sources[i] = fcntl(sources[i] < 0 ? nothing : sources[i], F_DUPFD, FIRST_SPARE_FD);
    for (size_t i = 0; i < COUNT(sources); i++)
        dup3(sources[i], targets[i], targets[i] >= LINE_FD ? O_CLOEXEC : 0);
    close_other_descriptors();
}

/* Even root keeps none, so it cannot undo a mount. */
static bool drop_privileges(Ending *failure) {
    for (int capability = 0; capability < MOST_CAPABILITIES; capability++)
        prctl(PR_CAPBSET_DROP, capability, 0, 0, 0);
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    if (syscall(SYS_capset, &header, none) != 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return walls_fail(failure, "cannot drop privileges");
    return true;
}

static void limit(int resource, rlim_t most) {
    struct rlimit old;
    if (getrlimit(resource, &old) == 0 && old.rlim_cur > most)
        setrlimit(resource, &(struct rlimit){most, most});
}

static _Noreturn void become_command(const Sandbox *sandbox, const SandboxCommand *command) {
    Ending failure;
    setsid();
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_FSIZE, sandbox->seclusion ? MOST_SECLUDED_FILE_BYTES : MOST_FILE_BYTES);
    if (sandbox->seclusion) /* the keeper looks only now and then */
        limit(RLIMIT_NPROC, MOST_SECLUDED_THREADS);
    if (!command->argv)
        _exit(0);
    if (chdir(command->folder) == 0) {
        environ = (char **)command->env;
        execvp(command->argv[0], (char *const *)command->argv);
        walls_fail(&failure, "cannot run '%s'", command->argv[0]);
    } else {
        walls_fail(&failure, "cannot enter '%s'", command->folder);
    }
    report_and_exit(&failure);
}

static void close_command_descriptors(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        close(fd);
    close(SANDBOX_CHANNEL_FD);
}

static bool build_walls(const Sandbox *sandbox, Ending *failure) {
    Arena arena = {0};
    if (sandbox->kind == SANDBOX_NAMESPACES)
        return walls_mount(&arena, sandbox, failure) && drop_privileges(failure);
    return drop_privileges(failure) && walls_landlock(sandbox, failure);
}

static _Noreturn void be_first_process(const Sandbox *sandbox, const SandboxCommand *command) {
    Ending ending;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (!build_walls(sandbox, &ending))
        report_and_exit(&ending);
    prctl(PR_SET_DUMPABLE, 0); /* or the command could reach our descriptors through /proc */
    pid_t child = fork();
    if (child == 0)
        become_command(sandbox, command);
    if (child < 0) {
        walls_fail(&ending, "cannot start a process");
        report_and_exit(&ending);
    }
    close_command_descriptors();
    int status = 0;
    while (TEMP_FAILURE_RETRY(wait(&status)) != child)
        continue;
    if (WIFEXITED(status))
        report_and_exit(&(Ending){.kind = ENDED_BY_EXIT, .code = WEXITSTATUS(status)});
    report_and_exit(&(Ending){.kind = ENDED_BY_SIGNAL, .code = WTERMSIG(status)});
}

/* Until the first process ends, darn hangs up or is interrupted, or a limit is passed. */
static void watch(const Sandbox *sandbox, int proc, int heartbeat) {
    struct pollfd watched[] = {
        {.fd = heartbeat, .events = POLLIN},
        {.fd = LINE_FD, .events = POLLIN},
        {.fd = interrupt_descriptor() < 0 ? -1 : INTERRUPT_FD, .events = POLLIN},
    };
    while (TEMP_FAILURE_RETRY(poll(watched, COUNT(watched), WATCH_MS)) == 0) {
        FamilySize size = family_measure(proc);
        if (size.processes > SANDBOX_MOST_PROCESSES || size.resident_bytes > sandbox->memory_bytes) {
            /* Forks share their pages, and each counts them, so a crowd meets the limit on memory first. */
            report(&(Ending){.kind = size.processes > CROWD ? ENDED_BY_PROCESSES : ENDED_BY_MEMORY});
            return;
        }
    }
}

static _Noreturn void be_keeper(const Sandbox *sandbox, const SandboxCommand *command, int line) {
    Ending failure;
    setsid();
    proc_reset_signals();
    arrange_descriptors(command, line);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    int proc = open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (sandbox->kind == SANDBOX_NAMESPACES && !walls_unshare(sandbox, &failure))
        report_and_exit(&failure);
    int heartbeat[2];
    pid_t first = pipe2(heartbeat, O_CLOEXEC) == 0 ? fork() : -1;
    if (first < 0) {
        walls_fail(&failure, "cannot start a process");
        report_and_exit(&failure);
    }
    if (first == 0) {
        close(proc);
        be_first_process(sandbox, command);
    }
    close(heartbeat[1]);
    close_command_descriptors();
    watch(sandbox, proc, heartbeat[0]);
    kill(first, SIGKILL);
    waitpid(first, NULL, 0);
    family_end(proc);
    _exit(0);
}

bool sandbox_start(const Sandbox *sandbox, const SandboxCommand *command, Confined *out, Error *err) {
    int line[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, line) != 0)
        return error_errno(err, errno, "cannot make a socket");
    pid_t keeper = fork();
    if (keeper == 0)
        be_keeper(sandbox, command, line[1]);
    int cause = errno;
    close(line[1]);
    if (keeper < 0) {
        close(line[0]);
        return error_errno(err, cause, "cannot start a process");
    }
    *out = (Confined){keeper, line[0]};
    return true;
}

Ending sandbox_finish(Confined *confined, int64_t deadline) {
    Ending ending = {.kind = ENDED_BY_TIME};
    if (!confined->keeper)
        return ending;
    struct pollfd watched = {.fd = confined->line, .events = POLLIN};
    if (TEMP_FAILURE_RETRY(poll(&watched, 1, clock_left_ms(deadline))) > 0 &&
        TEMP_FAILURE_RETRY(recv(confined->line, &ending, sizeof ending, 0)) != sizeof ending)
        ending = (Ending){.kind = ENDED_BY_SIGNAL, .code = SIGKILL};
    shutdown(confined->line, SHUT_WR);
    TEMP_FAILURE_RETRY(waitpid(confined->keeper, NULL, 0));
    close(confined->line);
    *confined = (Confined){0};
    return ending;
}

static bool can_build(const Sandbox *sandbox, Error *err) {
    Confined trial;
    if (!sandbox_start(sandbox, &(SandboxCommand){.input = -1, .output = -1, .errors = -1, .channel = -1}, &trial, err))
        return false;
    Ending ending = sandbox_finish(&trial, clock_now_ms() + TRIAL_MS);
    if (ending.kind == ENDED_UNSTARTED)
        return error_errno(err, ending.code, "%s", ending.stage);
    return ending.kind == ENDED_BY_EXIT || error_set(err, "a trial of the sandbox was cut short");
}

bool sandbox_choose(Sandbox *sandbox, Error *why_not, Error *err) {
    sandbox->kind = SANDBOX_NAMESPACES;
    if (can_build(sandbox, why_not))
        return true;
    if (sandbox->seclusion)
        return error_set(err, "there is no sandbox for code that is not trusted: %s", why_not->text);
    sandbox->kind = SANDBOX_LANDLOCK;
    if (can_build(sandbox, err))
        return true;
    error_prefix(err, "there is no sandbox to run the tests in: %s; and", why_not->text);
    return error_hint(err, "allow user namespaces, or use a kernel with Landlock (5.13 or later)");
}
