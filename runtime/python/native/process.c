#include "process.h"

#include "gate.h"
#include "internals.h"
#include "sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <sys/single_threaded.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { ENGINE_CHANNEL = 3, READ_SIZE = 1 << 16, FALLBACK_DESCRIPTOR_LIMIT = 4096 };
enum { FIRST_PATIENCE_MS = 100, LAST_PATIENCE_MS = 800 };

static pid_t clone_unseen(void) {
    return (pid_t)syscall(SYS_clone, 0, 0, 0, 0, 0);
}

static bool open_channel(int ends[2]) {
    long result = gate_call(SYS_socketpair, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, (long)ends, 0);
    errno = (int)-result;
    return result == 0;
}

static PyObject *keep_parent_end(pid_t child, const int ends[2]) {
    int failure = errno;
    gate_close(ends[1]);
    if (child >= 0)
        return Py_BuildValue("ii", child, ends[0]);
    gate_close(ends[0]);
    errno = failure;
    return PyErr_SetFromErrno(PyExc_OSError);
}

static PyObject *make_channel(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    int ends[2];
    return open_channel(ends) ? Py_BuildValue("ii", ends[0], ends[1]) : PyErr_SetFromErrno(PyExc_OSError);
}

static bool has_other_threads(void) {
    return PyThreadState_Next(PyInterpreterState_ThreadHead(PyInterpreterState_Main())) != NULL;
}

/* Threads that waited for the interpreter's lock are gone, so it must be made anew. That runs the program's fork
 * handlers, which may complain to a stream whose lock has gone with its thread too. */
static void repair_interpreter(void) {
    PyObject *errors = new_reference(PySys_GetObject("stderr"));
    PySys_SetObject("stderr", Py_None);
    PyOS_AfterFork_Child();
    PySys_SetObject("stderr", errors);
    Py_DecRef(errors);
}

/* A child that the C library does not know of may have been made while another thread held one of the allocator's
 * locks, and would wait for it for ever. So it takes each in turn, and then says that it could. */
static bool has_free_allocator(pid_t child, const int ends[2], int patience_ms) {
    char sign = 0;
    if (child == 0) {
        mallinfo2();
        return write(ends[1], &sign, 1) == 1;
    }
    struct pollfd wanted = {.fd = ends[0], .events = POLLIN};
    return TEMP_FAILURE_RETRY(poll(&wanted, 1, patience_ms)) == 1 && read(ends[0], &sign, 1) == 1;
}

/* As fork, with a channel. Its ends are -1 if there is none. A slow child looks like a stuck one, so the last is kept.
 */
static pid_t clone_usable(int ends[2]) {
    for (int patience_ms = FIRST_PATIENCE_MS; open_channel(ends); patience_ms += patience_ms / 4) {
        bool is_checked = !__libc_single_threaded && !sandbox_is_entered() && patience_ms <= LAST_PATIENCE_MS;
        pid_t child = clone_unseen();
        if (child < 0 || !is_checked || has_free_allocator(child, ends, patience_ms))
            return child;
        if (child == 0)
            _exit(EXIT_FAILURE);
        kill(child, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(child, NULL, __WALL));
        close(ends[0]);
        close(ends[1]);
    }
    ends[0] = ends[1] = -1;
    return -1;
}

static PyObject *fork_sandboxed(PyObject *Py_UNUSED(module), PyObject *arguments) {
    int lifetime_ms, ends[2];
    if (!PyArg_ParseTuple(arguments, "i", &lifetime_ms))
        return NULL;
    pid_t child = clone_usable(ends);
    if (child != 0)
        return keep_parent_end(child, ends);
    gate_close(ends[0]);
    sandbox_enter(ends[1], lifetime_ms);
    bool repaired = has_other_threads();
    if (repaired)
        repair_interpreter();
    return Py_BuildValue("ii", repaired ? -1 : 0, ends[1]);
}

static void close_from(int first) {
    if (syscall(SYS_close_range, first, ~0U, 0) != 0)
        for (int fd = first; fd < FALLBACK_DESCRIPTOR_LIMIT; fd++)
            close(fd);
}

/* An exec makes a child visible again, so the engine is a grandchild and this process waits for it. */
static _Noreturn void keep_engine(const char *engine, const char *folder, char **environment, int channel) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    (void)signal(SIGCHLD, SIG_DFL);
    int moved = fcntl(channel, F_DUPFD, ENGINE_CHANNEL + 1);
    int nothing = open("/dev/null", O_RDWR);
    if (dup2(nothing, STDIN_FILENO) < 0 || dup2(nothing, STDOUT_FILENO) < 0 || dup2(moved, ENGINE_CHANNEL) < 0)
        _exit(EXIT_FAILURE);
    close_from(ENGINE_CHANNEL + 1);
    pid_t child = clone_unseen();
    if (child == 0) {
        char *const argv[] = {(char *)engine, "__engine", NULL};
        sigprocmask(SIG_UNBLOCK, &all, NULL);
        if (chdir(folder) == 0)
            execve(engine, argv, environment);
        _exit(EXIT_FAILURE);
    }
    close(ENGINE_CHANNEL);
    waitpid(child, NULL, __WALL);
    _exit(EXIT_SUCCESS);
}

static PyObject *spawn_engine(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *engine, *folder;
    PyObject *variables;
    int ends[2];
    if (!PyArg_ParseTuple(arguments, "yyO!", &engine, &folder, &PyList_Type, &variables))
        return NULL;
    char **environment = calloc((size_t)PyList_Size(variables) + 1, sizeof *environment);
    if (!environment || !open_channel(ends)) {
        free((void *)environment);
        return PyErr_SetFromErrno(PyExc_OSError);
    }
    for (Py_ssize_t i = 0; i < PyList_Size(variables); i++)
        environment[i] = PyBytes_AsString(PyList_GetItem(variables, i));
    pid_t child = clone_unseen();
    if (child == 0)
        keep_engine(engine, folder, environment, ends[1]);
    free((void *)environment);
    return keep_parent_end(child, ends);
}

/* False with an error set if a signal's handler raised, or the channel failed. */
static bool may_retry(long result) {
    if (result == -EINTR)
        return PyErr_CheckSignals() == 0;
    errno = (int)-result;
    PyErr_SetFromErrno(PyExc_OSError);
    return false;
}

static PyObject *send_all(PyObject *Py_UNUSED(module), PyObject *arguments) {
    int channel;
    PyObject *data;
    if (!PyArg_ParseTuple(arguments, "iS", &channel, &data))
        return NULL;
    const char *next = PyBytes_AsString(data);
    for (long left = PyBytes_Size(data); left > 0;) {
        PyThreadState *thread = PyEval_SaveThread();
        long sent = sandbox_is_entered() ? gate_call(SYS_write, channel, (long)next, left, 0, 0)
                                         : gate_raw(SYS_sendto, channel, (long)next, left, MSG_NOSIGNAL, 0, 0);
        PyEval_RestoreThread(thread);
        if (sent < 0 && !may_retry(sent))
            return NULL;
        next += sent > 0 ? sent : 0;
        left -= sent > 0 ? sent : 0;
    }
    return none();
}

static PyObject *receive_some(PyObject *Py_UNUSED(module), PyObject *arguments) {
    int channel, timeout_ms;
    if (!PyArg_ParseTuple(arguments, "ii", &channel, &timeout_ms))
        return NULL;
    struct pollfd wanted = {.fd = channel, .events = POLLIN};
    struct timespec left = {.tv_sec = timeout_ms / 1000, .tv_nsec = timeout_ms % 1000 * 1000000L};
    long ready;
    do {
        PyThreadState *thread = PyEval_SaveThread();
        ready = gate_call(SYS_ppoll, (long)&wanted, 1, (long)&left, 0, 0); /* the kernel counts `left` down */
        PyEval_RestoreThread(thread);
    } while (ready < 0 && may_retry(ready));
    if (ready <= 0)
        return ready < 0 ? NULL : none();
    static char buffer[READ_SIZE]; /* guarded by the interpreter's lock */
    long size = gate_call(SYS_read, channel, (long)buffer, sizeof buffer, 0, 0);
    return PyBytes_FromStringAndSize(buffer, size > 0 ? size : 0);
}

static PyObject *reap(PyObject *Py_UNUSED(module), PyObject *arguments) {
    int child, channel, by_force, status = 0;
    if (!PyArg_ParseTuple(arguments, "iip", &child, &channel, &by_force))
        return NULL;
    /* A fork of a fork may not kill. It ends by its own timer, or when its channel closes. */
    if (by_force && !sandbox_is_entered() && kill(-child, SIGKILL) != 0)
        kill(child, SIGKILL);
    gate_close(channel);
    PyThreadState *thread = PyEval_SaveThread();
    while (waitpid(child, &status, __WALL) < 0 && errno == EINTR)
        continue;
    PyEval_RestoreThread(thread);
    return PyLong_FromLong(WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status));
}

static PyObject *leave(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    _exit(EXIT_SUCCESS);
}

/* Whether the variable is set. Its bytes are wiped, since /proc shows them whatever setenv does. */
static PyObject *blank_variable(PyObject *module, PyObject *arguments) {
    (void)module;
    const char *name = NULL;
    if (!PyArg_ParseTuple(arguments, "y", &name))
        return NULL;
    char *value = getenv(name);
    bool is_set = value && value[0];
    if (is_set)
        explicit_bzero(value, strlen(value));
    return PyBool_FromLong(is_set);
}

PyMethodDef process_methods[] = {
    {"blank_variable", blank_variable, METH_VARARGS, NULL},
    {"open_channel", make_channel, METH_NOARGS, NULL},
    {"fork_sandboxed", fork_sandboxed, METH_VARARGS, NULL},
    {"spawn_engine", spawn_engine, METH_VARARGS, NULL},
    {"send_all", send_all, METH_VARARGS, NULL},
    {"receive_some", receive_some, METH_VARARGS, NULL},
    {"reap", reap, METH_VARARGS, NULL},
    {"leave", leave, METH_NOARGS, NULL},
    {0},
};
