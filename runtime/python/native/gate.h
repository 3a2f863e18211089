/* gate.h: the system calls that darn itself makes inside the sandbox.
 * The filter lets a few harmless calls through when their unused sixth argument is GATE_PASS. Without it
 * they are trapped, so that they can be counted. The pass is no secret and grants nothing outside the fork.
 * These return a negated error number on failure, and leave errno alone. */
#pragma once

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { GATE_PASS = 0x6461726E };

static inline long gate_raw(long number, long a, long b, long c, long d, long e, long f) {
    int saved = errno;
    long result = syscall(number, a, b, c, d, e, f);
    if (result < 0)
        result = -errno;
    errno = saved;
    return result;
}

static inline long gate_call(long number, long a, long b, long c, long d, long e) {
    long result = gate_raw(number, a, b, c, d, e, GATE_PASS);
    syscall(SYS_gettid, 0, 0, 0, 0, 0, 0); /* the pass must not linger in its register */
    return result;
}

static inline void gate_close(int fd) {
    gate_call(SYS_close, fd, 0, 0, 0, 0);
}
