#include "live/supervisor.h"

#include "base/proc.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* A process ignores this signal by default, so it does no harm if the supervisor is gone and its pid used again. */
enum { HEAL_SIGNAL = SIGURG, HEAL_MARK = 0x6461726E /* "darn" */, SIGNALLED_STATUS = 128 };

/* The terminal stops the whole job, and the shell must see this process stop too. */
static sigset_t watched_signals(void) {
    sigset_t watched;
    sigfillset(&watched);
    sigdelset(&watched, SIGTSTP);
    sigdelset(&watched, SIGTTIN);
    sigdelset(&watched, SIGTTOU);
    return watched;
}

static bool is_news_of_heal(const siginfo_t *info) {
    return info->si_signo == HEAL_SIGNAL && info->si_code == SI_QUEUE && info->si_value.sival_int == HEAL_MARK;
}

/* What the terminal sends goes to the whole job, and so the program has had it. A hang-up goes only to the leader. */
static bool should_pass_on(const siginfo_t *info, pid_t program) {
    if (info->si_code > 0)
        return info->si_signo == SIGHUP && getsid(0) == getpid();
    return info->si_pid != program;
}

/* A program that rolls back names the checkpoint that takes its place, and then exits. */
static bool is_succession(const siginfo_t *info, pid_t program) {
    return info->si_signo == SIGRTMAX && info->si_code == SI_QUEUE && info->si_pid == program;
}

static void hear(const siginfo_t *info, pid_t *program, bool is_alive, Supervised *out) {
    if (is_news_of_heal(info))
        out->was_healed = true;
    else if (is_succession(info, *program))
        *program = info->si_value.sival_int;
    else if (is_alive && should_pass_on(info, *program))
        kill(*program, info->si_signo);
}

/* Checkpoints and other orphans are reaped on the way. */
static void wait_for(pid_t program, const sigset_t *watched, Supervised *out) {
    sigset_t news;
    sigemptyset(&news);
    sigaddset(&news, HEAL_SIGNAL);
    sigaddset(&news, SIGRTMAX);
    for (pid_t ended = 0; ended >= 0 && ended != program;) {
        siginfo_t info;
        ended = waitpid(-1, &out->wait_status, WNOHANG);
        while (sigtimedwait(&news, &info, &(struct timespec){0}) > 0)
            hear(&info, &program, ended != program, out);
        if (ended == 0 && sigwaitinfo(watched, &info) > 0)
            hear(&info, &program, true, out);
    }
}

void supervisor_adopt(pid_t program, Supervised *out) {
    *out = (Supervised){0};
    sigset_t watched = watched_signals();
    sigprocmask(SIG_BLOCK, &watched, NULL);
    wait_for(program, &watched, out);
}

bool supervisor_run(const Settings *settings, Supervised *out, Error *err) {
    *out = (Supervised){0};
    sigset_t watched = watched_signals();
    sigset_t inherited_mask;
    sigprocmask(SIG_BLOCK, &watched, &inherited_mask);
    sighandler_t inherited_action = signal(SIGCHLD, SIG_DFL); /* if it were ignored, the status would be lost */
    if (settings->checkpoint_ms)
        prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t supervisor = getpid();
    pid_t program = fork();
    if (program < 0)
        return error_errno(err, errno, "cannot start the program");
    if (program > 0) {
        /* A reader or a writer at the other end of a pipe must see the program close its own. */
        close(STDIN_FILENO);
        close(STDOUT_FILENO);
        wait_for(program, &watched, out);
        return true;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != supervisor)
        raise(SIGKILL);
    signal(SIGCHLD, inherited_action);
    sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
    out->is_program = true;
    return true;
}

int supervisor_finish(const Settings *settings, const Supervised *supervised) {
    if (WIFSIGNALED(supervised->wait_status)) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0}); /* the program's core must not be overwritten by darn's */
        proc_reset_signals();
        raise(WTERMSIG(supervised->wait_status));
        return SIGNALLED_STATUS + WTERMSIG(supervised->wait_status);
    }
    int status = WEXITSTATUS(supervised->wait_status);
    return status == 0 && supervised->was_healed ? settings->healed_status : status;
}

void supervisor_tell_heal(const Settings *settings) {
    if (settings->healed_status != HEALED_STATUS_NONE && settings->run_pid > 0)
        sigqueue((pid_t)settings->run_pid, HEAL_SIGNAL, (union sigval){.sival_int = HEAL_MARK});
}
