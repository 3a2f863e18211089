#include "orphan.h"

#include <sched.h>
#include <setjmp.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HELPER_STACK_BYTES = 1 << 18 };

static jmp_buf in_copy;
static volatile pid_t copy_pid;

/* The C library's fork lets libraries with threads of their own, such as OpenBLAS, make ready. */
static int fork_and_leave(void *unused) {
    (void)unused;
    pid_t pid = fork();
    if (pid == 0)
        longjmp(in_copy, 1);
    copy_pid = pid;
    _exit(EXIT_SUCCESS);
}

/* The copy's parent is a helper that shares this process's memory, and so costs nothing. */
pid_t orphan_fork(void) {
    static _Alignas(max_align_t) char stack[HELPER_STACK_BYTES];
    if (setjmp(in_copy))
        return 0;
    copy_pid = -1;
    pid_t helper = clone(fork_and_leave, stack + sizeof stack, CLONE_VM | CLONE_VFORK, NULL);
    if (helper > 0)
        waitpid(helper, NULL, __WALL);
    return copy_pid;
}
