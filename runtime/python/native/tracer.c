#include "tracer.h"

#include "evaluate.h"
#include "hook.h"
#include "step.h"
#include "tripwire.h"

#include <string.h>

static TraceFunction chained; /* only in forks: the tracer that darn's own checks have set */
static PyCFunction original_start_thread, original_settrace;

static TraceFunction *trace_function(PyThreadState *thread) {
    return &FIELD(TraceFunction, thread, layout->trace_function);
}

static bool is_profiled(PyThreadState *thread) {
    return FIELD(TraceFunction, thread, layout->profile_function) != NULL;
}

static void disarm(void) {
    TraceFunction *function = trace_function(PyThreadState_Get());
    if (*function == tracer_event && !chained)
        *function = NULL;
}

static int arm_every_thread(void *Py_UNUSED(argument)) {
    PyThreadState *thread = PyInterpreterState_ThreadHead(PyInterpreterState_Main());
    for (; thread; thread = PyThreadState_Next(thread))
        tracer_arm(thread);
    return 0;
}

static void arm_on_release(PyObject *Py_UNUSED(capsule)) {
    tracer_arm(PyThreadState_Get());
}

/* After an event the interpreter sets the flag if there is a trace function, and only then releases
 * the event's tuple. So the function is taken away now, and an item of the tuple puts it back. */
static void stay_unflagged(PyObject *event_tuple) {
    PyObject *capsule = PyCapsule_New(event_tuple, NULL, arm_on_release);
    if (capsule && PyTuple_SetItem(event_tuple, 0, capsule) == 0)
        disarm();
}

static int on_exception(PyObject *frame, PyObject *event_tuple) {
    PyObject *traceback = PyTuple_GetItem(event_tuple, 2);
    bool ends_an_await = traceback == Py_None;
    if (ends_an_await && !step_is_pending() && tripwire_takes_over()) {
        disarm();
        return 0;
    }
    Diversion diversion;
    HookAction action = hook_exception(frame, PyTuple_GetItem(event_tuple, 1), traceback, &diversion);
    if (action == HOOK_DIVERT && layout->family == FAMILY_TRACED)
        step_begin(frame, event_tuple, &diversion);
    else if (action == HOOK_DIVERT)
        evaluate_divert(frame, &diversion);
    if (!chained && !step_is_pending())
        stay_unflagged(event_tuple);
    return action == HOOK_GO_ON ? 0 : -1;
}

int tracer_event(PyObject *object, PyObject *frame, int event, PyObject *argument) {
    if (layout->family == FAMILY_TRACED ? step_event(frame, event) : evaluate_is_diverted(frame))
        return 0;
    if (event == TRACE_EXCEPTION && on_exception(frame, argument) < 0)
        return -1;
    if (chained)
        return chained(object, frame, event, argument);
    if (event != TRACE_EXCEPTION && !step_is_pending() && !is_profiled(PyThreadState_Get())) {
        /* A profiler has stopped and left the flag set. Before 3.11 the next call arms the thread again. */
        disarm();
        if (layout->family == FAMILY_TRACED)
            Py_AddPendingCall(arm_every_thread, NULL);
    }
    return 0;
}

void tracer_settle(void) {
    PyThreadState *thread = PyThreadState_Get();
    if (layout->family == FAMILY_TRACED && !chained && !is_profiled(thread) && *trace_function(thread) == tracer_event)
        *FIELD(unsigned char *, thread, layout->c_frame) = 0;
}

/* 3.8 and 3.9 count the threads that are traced, and would take darn's function for one of them. */
static int before_audited_event(const char *event, PyObject *Py_UNUSED(arguments), void *Py_UNUSED(data)) {
    if (event[0] == 's' && strcmp(event, "sys.settrace") == 0)
        disarm();
    return 0;
}

static PyObject *start_thread_armed(PyObject *module, PyObject *arguments) {
    PyObject *result = original_start_thread(module, arguments);
    arm_every_thread(NULL); /* the new thread exists, and cannot run before this one lets go of the lock */
    return result;
}

static PyObject *settrace_armed(PyObject *module, PyObject *argument) {
    PyObject *result = original_settrace(module, argument);
    tracer_arm(PyThreadState_Get());
    return result;
}

/* Swaps the C function behind a builtin, which keeps its identity. */
static bool wrap_builtin(const char *module_name, const char *name, PyCFunction wrapper, PyCFunction *original) {
    PyObject *module = PyImport_ImportModule(module_name);
    PyObject *builtin = module ? PyObject_GetAttrString(module, name) : NULL;
    bool found = builtin && PyCFunction_Check(builtin);
    if (found) {
        PyMethodDef *definition = FIELD(PyMethodDef *, builtin, sizeof(PyObject));
        *original = definition->ml_meth;
        definition->ml_meth = wrapper;
    } else if (builtin) {
        PyErr_Format(PyExc_RuntimeError, "%s.%s has been replaced", module_name, name);
    }
    Py_DecRef(builtin);
    Py_DecRef(module);
    return found;
}

static bool layout_fits(void) {
    TraceFunction *function = trace_function(PyThreadState_Get());
    if (*function)
        return true; /* a tracer was started before darn, and must not be disturbed */
    PyEval_SetTrace(tracer_event, NULL);
    bool fits = *function == tracer_event;
    PyEval_SetTrace(NULL, NULL);
    if (!fits)
        PyErr_SetString(PyExc_RuntimeError, "darn does not know this build's thread state");
    return fits;
}

bool tracer_start(void) {
    if (!layout_fits())
        return false;
    if (layout->minor < 10 && PySys_AddAuditHook(before_audited_event, NULL) < 0)
        return false;
    bool started = layout->family == FAMILY_BLOCKS
                       ? evaluate_start()
                       : wrap_builtin("_thread", "start_new_thread", start_thread_armed, &original_start_thread) &&
                             wrap_builtin("sys", "settrace", settrace_armed, &original_settrace);
    if (started)
        arm_every_thread(NULL);
    return started;
}

/* Like sys.settrace, but darn's hook stays in place. For forks only. */
static PyObject *trace_too(PyObject *Py_UNUSED(module), PyObject *callback) {
    PyObject *settrace = PySys_GetObject("settrace");
    PyObject *result = settrace ? PyObject_CallFunctionObjArgs(settrace, callback, NULL) : NULL;
    if (result && layout->family != FAMILY_MONITORED) {
        TraceFunction *function = trace_function(PyThreadState_Get());
        chained = callback == Py_None ? NULL : *function;
        *function = tracer_event;
    }
    return result;
}

PyMethodDef tracer_methods[] = {
    {"trace_too", trace_too, METH_O, NULL},
    {0},
};
