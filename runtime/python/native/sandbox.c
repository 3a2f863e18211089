#include "sandbox.h"

#include "bounds.h"
#include "emulate.h"
#include "files.h"
#include "filter.h"
#include "gate.h"
#include "internals.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>

static const size_t EXTRA_MEMORY = (size_t)2 << 30;
static const rlim_t LARGEST_FILE = (rlim_t)1 << 40;

static bool entered;

bool sandbox_is_entered(void) {
    return entered;
}

static bool confine(int channel) {
    size_t in_use = 0;
    /* A group of its own keeps the terminal's signals away, and lets its own forks be killed with it. */
    if (setpgid(0, 0) != 0 || !bounds_privatise_maps(NULL, &in_use) || !files_isolate(channel))
        return false;
    bounds_lower_limit(RLIMIT_AS, in_use + EXTRA_MEMORY);
    bounds_lower_limit(RLIMIT_FSIZE, LARGEST_FILE);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 0);
    return emulate_start() && filter_install();
}

void sandbox_enter(int channel, int lifetime_ms) {
    bool confined = bounds_die_after(lifetime_ms) && (entered ? files_isolate(channel) : confine(channel));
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

/* How often this thread has blocked, or asked to sleep. */
static PyObject *count_waits(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return PyLong_FromLong(usage.ru_nvcsw + emulate_activity()->sleeps);
}

static PyObject *is_sandboxed(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    return PyBool_FromLong(entered);
}

PyMethodDef sandbox_methods[] = {
    {"count_waits", count_waits, METH_NOARGS, NULL},       {"is_sandboxed", is_sandboxed, METH_NOARGS, NULL},
    {"reset_sandbox", reset_sandbox, METH_O, NULL},        {"sandbox_activity", sandbox_activity, METH_NOARGS, NULL},
    {"sandbox_output", sandbox_output, METH_NOARGS, NULL}, {0},
};
