#include "checkpoint.h"

#include "internals.h"
#include "orphan.h"

#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static PyObject *fork_orphan(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    pid_t pid = orphan_fork();
    return pid >= 0 ? PyLong_FromLong(pid) : PyErr_SetFromErrno(PyExc_OSError);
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
