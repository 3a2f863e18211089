#include "checkpoint.h"

#include "internals.h"

#include <fcntl.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { HELPER_STACK_BYTES = 1 << 18 };

static jmp_buf in_copy;
static volatile pid_t copy_pid;

/* The C library's fork lets libraries with threads of their own, such as OpenBLAS, make ready. */
static int fork_and_leave(void *Py_UNUSED(argument)) {
    pid_t pid = fork();
    if (pid == 0)
        longjmp(in_copy, 1);
    copy_pid = pid;
    _exit(EXIT_SUCCESS);
}

/* The copy's parent is a helper that shares this process's memory, and so costs nothing. When that exits the copy goes
 * to the supervisor, and the program has no child to see. Signals must be blocked. */
static PyObject *fork_orphan(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    static _Alignas(max_align_t) char stack[HELPER_STACK_BYTES];
    if (setjmp(in_copy))
        return PyLong_FromLong(0);
    copy_pid = -1;
    pid_t helper = clone(fork_and_leave, stack + sizeof stack, CLONE_VM | CLONE_VFORK, NULL);
    if (helper > 0)
        waitpid(helper, NULL, __WALL);
    return copy_pid > 0 ? PyLong_FromLong(copy_pid) : PyErr_SetFromErrno(PyExc_OSError);
}

/* Once, or never for 0. The timer is none of those that the program can set, and no fork inherits it. */
static PyObject *signal_after(PyObject *Py_UNUSED(module), PyObject *arguments) {
    static pid_t owner;
    static int timer;
    int number, milliseconds;
    if (!PyArg_ParseTuple(arguments, "ii", &number, &milliseconds))
        return NULL;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = number};
    if (owner != getpid() && syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer) != 0)
        return PyErr_SetFromErrno(PyExc_OSError);
    owner = getpid();
    struct itimerspec when = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000000L}};
    syscall(SYS_timer_settime, timer, 0, &when, NULL);
    return none();
}

static PyObject *name_successor(PyObject *Py_UNUSED(module), PyObject *arguments) {
    int supervisor, successor;
    if (!PyArg_ParseTuple(arguments, "ii", &supervisor, &successor))
        return NULL;
    bool is_told = sigqueue(supervisor, SIGRTMAX, (union sigval){.sival_int = successor}) == 0;
    return is_told ? none() : PyErr_SetFromErrno(PyExc_OSError);
}

static PyObject *die_with_parent(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    return none();
}

/* The event's arguments are the path, the mode and the flags. */
static int on_audited_event(const char *event, PyObject *arguments, void *listener) {
    if (strcmp(event, "open") != 0 || PyTuple_Size(arguments) != 3 || !PyLong_Check(PyTuple_GetItem(arguments, 2)))
        return 0;
    if ((PyLong_AsLong(PyTuple_GetItem(arguments, 2)) & O_ACCMODE) == O_RDONLY)
        return 0;
    PyObject *result = PyObject_CallObject(listener, arguments);
    Py_DecRef(result);
    return result ? 0 : -1;
}

/* A hook written in Python would run at every event, and before 3.12 would disturb the exception hook. */
static PyObject *watch_openings(PyObject *Py_UNUSED(module), PyObject *listener) {
    return PySys_AddAuditHook(on_audited_event, new_reference(listener)) == 0 ? none() : NULL;
}

PyMethodDef checkpoint_methods[] = {
    {"watch_openings", watch_openings, METH_O, NULL},        {"fork_orphan", fork_orphan, METH_NOARGS, NULL},
    {"signal_after", signal_after, METH_VARARGS, NULL},      {"name_successor", name_successor, METH_VARARGS, NULL},
    {"die_with_parent", die_with_parent, METH_NOARGS, NULL}, {0},
};
