/* The functions for processes, signals, clocks and randomness. */
#include "calls.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

/* The interpreter reads a clock whenever it has to wait for its own lock, which is at no fixed place. */
static bool is_read_by_the_program(const long *arguments) {
    return (clockid_t)arguments[0] == CLOCK_REALTIME || interpreter_lock.is_held();
}

// clang-format off
JOURNALED(fork, ONLY_A_RESULT)
JOURNALED(posix_spawn, .given = TEXT(1), .filled = {ONE(0, pid_t)})
JOURNALED(posix_spawnp, .given = TEXT(1), .filled = {ONE(0, pid_t)})
JOURNALED(system, .blocks = true, .given = TEXT(0))
JOURNALED(wait, .blocks = true, .filled = {ONE(0, int)})
JOURNALED(waitpid, .blocks = true, .filled = {ONE(1, int)})
JOURNALED(wait4, .blocks = true, .filled = {ONE(1, int), ONE(3, struct rusage)})
JOURNALED(waitid, .blocks = true, .filled = {ONE(2, siginfo_t)})
JOURNALED(getpid, ONLY_A_RESULT)
JOURNALED(getppid, ONLY_A_RESULT)
JOURNALED(gettid, ONLY_A_RESULT)
JOURNALED(getpgid, ONLY_A_RESULT)
JOURNALED(getpgrp, ONLY_A_RESULT)
JOURNALED(setpgid, ONLY_A_RESULT)
JOURNALED(setsid, ONLY_A_RESULT)
JOURNALED(nice, ONLY_A_RESULT)
JOURNALED(kill, ONLY_A_RESULT)
JOURNALED(killpg, ONLY_A_RESULT)
JOURNALED(pause, .blocks = true)
JOURNALED(alarm, ONLY_A_RESULT)
JOURNALED(setitimer, .filled = {ONE(2, struct itimerval)})
JOURNALED(getitimer, .filled = {ONE(1, struct itimerval)})

JOURNALED(clock_gettime, .filled = {ONE(1, struct timespec)}, .is_of_interest = is_read_by_the_program)
JOURNALED(gettimeofday, .filled = {ONE(0, struct timeval)})
JOURNALED(time, .filled = {ONE(0, time_t)})
JOURNALED(clock, ONLY_A_RESULT)
JOURNALED(times, .filled = {ONE(0, struct tms)})
JOURNALED(getrusage, .filled = {ONE(1, struct rusage)})
JOURNALED(getloadavg, .filled = {RESULT_MANY(0, double)})
JOURNALED(nanosleep, .blocks = true)
JOURNALED(clock_nanosleep, .blocks = true)
JOURNALED(sleep, .blocks = true)
JOURNALED(usleep, .blocks = true)

JOURNALED(getrandom, .filled = {RESULT_MANY(0, char)})
JOURNALED(getentropy, .filled = {MANY(0, char)})
// clang-format on

/* A function cannot return twice on one stack, and a fork does all that is promised of this one. */
EXPORTED pid_t journaled_vfork(void) __asm__("vfork");
pid_t journaled_vfork(void) {
    return fork();
}

EXPORTED long journaled_syscall(long, long, long, long, long, long, long) __asm__("syscall");
long journaled_syscall(long number, long a, long b, long c, long d, long e, long f) {
    static Function other = {.name = "syscall"};
    static Function random = {.name = "syscall", .filled = {RESULT_MANY(1, char)}};
    const long arguments[MOST_ARGUMENTS] = {number, a, b, c, d, e, f};
    if (number == SYS_getrandom)
        return call_through_journal(&random, arguments);
    if (number == SYS_gettid || number == SYS_pidfd_open || number == SYS_pidfd_send_signal)
        return call_through_journal(&other, arguments);
    return call_really(&other, arguments);
}
