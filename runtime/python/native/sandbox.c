#include "sandbox.h"

#include "emulate.h"
#include "files.h"
#include "filter.h"
#include "gate.h"
#include "internals.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <time.h>

static const size_t EXTRA_MEMORY = (size_t)2 << 30;
static const size_t LARGEST_COPIED_MAP = (size_t)256 << 20;
static const rlim_t LARGEST_FILE = (rlim_t)1 << 40;

static bool entered;

bool sandbox_is_entered(void) {
    return entered;
}

static bool make_private(char *start, size_t size) {
    if (size > LARGEST_COPIED_MAP)
        return mprotect(start, size, PROT_READ) == 0;
    void *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED)
        return false;
    memcpy(copy, start, size);
    return mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, start) != MAP_FAILED;
}

/* Reads the whole list first, with no malloc: another thread may have held its lock at the fork. */
static char *read_maps(size_t capacity) {
    char *text = mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    int fd = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    if (text == MAP_FAILED || fd < 0)
        return NULL;
    size_t size = 0;
    for (ssize_t got; (got = read(fd, text + size, capacity - size - 1)) > 0;)
        size += (size_t)got;
    close(fd);
    return size > 0 && size < capacity - 1 ? text : NULL;
}

/* Also adds up the address space in use. */
static bool privatise_maps(size_t *in_use) {
    const size_t capacity = (size_t)32 << 20;
    char *text = read_maps(capacity);
    bool ok = text != NULL;
    for (char *line = text; ok && *line; line = strchr(line, '\n') + 1) {
        char *rest;
        uintptr_t start = strtoull(line, &rest, 16);
        size_t size = strtoull(rest + 1, &rest, 16) - start;
        *in_use += size;
        if (rest[2] == 'w' && rest[4] == 's')
            ok = make_private((char *)start, size);
    }
    return ok && munmap(text, capacity) == 0;
}

static void lower_limit(int resource, rlim_t most) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur > most) {
        limit.rlim_cur = limit.rlim_max = most;
        setrlimit(resource, &limit);
    }
}

static bool die_after(int milliseconds) {
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    struct itimerspec when = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000000L + 1}};
    int timer;
    return syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer) == 0 &&
           syscall(SYS_timer_settime, timer, 0, &when, NULL) == 0;
}

static bool confine(int channel) {
    size_t in_use = 0;
    /* A group of its own keeps the terminal's signals away, and lets its own forks be killed with it. */
    if (setpgid(0, 0) != 0 || !privatise_maps(&in_use) || !files_isolate(channel))
        return false;
    lower_limit(RLIMIT_AS, in_use + EXTRA_MEMORY);
    lower_limit(RLIMIT_FSIZE, LARGEST_FILE);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 0);
    return emulate_start() && filter_install();
}

void sandbox_enter(int channel, int lifetime_ms) {
    bool confined = die_after(lifetime_ms) && (entered ? files_isolate(channel) : confine(channel));
    if (!confined)
        _exit(SANDBOX_UNAVAILABLE);
    entered = true;
    emulate_reset(false);
}

static PyObject *reset_sandbox(PyObject *Py_UNUSED(module), PyObject *stop_when_refused) {
    emulate_reset(stop_when_refused == Py_True);
    return none();
}

static PyObject *sandbox_activity(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    const Activity *activity = emulate_activity();
    return Py_BuildValue("llK", activity->refused, activity->effects, (unsigned long long)activity->output_digest);
}

static PyObject *sandbox_output(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    const Activity *activity = emulate_activity();
    return Py_BuildValue("lll", activity->to_stdout, activity->to_stderr, activity->to_other_streams);
}

static PyObject *is_sandboxed(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    return PyBool_FromLong(entered);
}

PyMethodDef sandbox_methods[] = {
    {"is_sandboxed", is_sandboxed, METH_NOARGS, NULL},
    {"reset_sandbox", reset_sandbox, METH_O, NULL},
    {"sandbox_activity", sandbox_activity, METH_NOARGS, NULL},
    {"sandbox_output", sandbox_output, METH_NOARGS, NULL},
    {0},
};
