#include "hook.h"

#include "internals.h"
#include "layout.h"
#include "project.h"
#include "sandbox.h"
#include "sites.h"
#include "tripwire.h"

#include <signal.h>

/* Frames that the Python side may use beyond the program's own limit. */
enum { HEADROOM = 400 };

/* The first fields of a traceback, which are the same in every version. */
typedef struct Traceback {
    PyObject base;
    struct Traceback *next;
    PyObject *frame;
} Traceback;

static PyObject *loader, *python_side;
static PyObject *handover_type;
static PyObject *watched; /* the ids of code whose every exception the Python side must see */
static bool enabled = true;
static _Thread_local bool holds_signals;
static _Thread_local sigset_t program_mask;

/* What a signal's handler raises belongs to the program, and could be lost inside darn's code. So signals wait
 * while an exception is judged. False, with an error set, if one that had come already raises now. */
static bool hold_signals(void) {
    if (holds_signals)
        return true;
    sigset_t held;
    sigfillset(&held);
    sigdelset(&held, SIGSYS); /* the sandbox's own */
    holds_signals = pthread_sigmask(SIG_BLOCK, &held, &program_mask) == 0;
    return PyErr_CheckSignals() == 0;
}

static void release_signals(void) {
    if (holds_signals && sandbox_is_entered())
        sigdelset(&program_mask, SIGSYS);
    if (holds_signals)
        pthread_sigmask(SIG_SETMASK, &program_mask, NULL);
    holds_signals = false;
}

/* A failure is forgotten, to be tried again, unless it asks the program to stop: then the error stays set. */
static bool load_python_side(void) {
    Py_SetRecursionLimit(Py_GetRecursionLimit() + HEADROOM);
    PyObject *loaded = PyObject_CallObject(loader, NULL);
    Py_SetRecursionLimit(Py_GetRecursionLimit() - HEADROOM);
    if (loaded)
        python_side = loaded;
    else if (PyErr_ExceptionMatches(PyExc_Exception))
        PyErr_Clear();
    return loaded != NULL;
}

static PyObject *call_python_side(const char *name, PyObject *frame, PyObject *error, PyObject *traceback) {
    Py_SetRecursionLimit(Py_GetRecursionLimit() + HEADROOM);
    PyObject *result = PyObject_CallMethod(python_side, name, "OOO", frame, error, traceback);
    Py_SetRecursionLimit(Py_GetRecursionLimit() - HEADROOM);
    return result;
}

static SiteKind classify(PyObject *frame, PyObject *error) {
    PyObject *kind = hold_signals() ? call_python_side("classify", frame, error, Py_None) : NULL;
    SiteKind result = kind ? (SiteKind)PyLong_AsLong(kind) : SITE_UNKNOWN;
    Py_DecRef(kind);
    return result;
}

static bool is_watched(PyObject *code) {
    if (PySet_Size(watched) == 0)
        return false;
    PyObject *id = PyLong_FromVoidPtr(code);
    bool found = id && PySet_Contains(watched, id) == 1;
    Py_DecRef(id);
    return found;
}

/* The others report on the world, or ask the program to stop: no patch is the answer to them. */
static bool may_be_a_bug(PyObject *error) {
    return PyErr_GivenExceptionMatches(error, PyExc_Exception) && !PyErr_GivenExceptionMatches(error, PyExc_OSError) &&
           !PyErr_GivenExceptionMatches(error, PyExc_MemoryError) &&
           !PyErr_GivenExceptionMatches(error, PyExc_ImportError);
}

/* An exception is judged once, in the first of the project's frames that it meets. */
static bool was_judged(const Traceback *traceback) {
    for (traceback = traceback->next; traceback; traceback = traceback->next)
        if (project_owns(layout_frame_code(traceback->frame)))
            return true;
    return false;
}

void hook_raise(PyObject *error, PyObject *traceback) {
    PyException_SetTraceback(error, traceback);
    PyErr_Restore(new_reference((PyObject *)Py_TYPE(error)), new_reference(error),
                  traceback == Py_None ? NULL : new_reference(traceback));
}

/* An order is None, (error, traceback), or (error, traceback, code, offset). Takes the reference. */
static HookAction obey(PyObject *order, Diversion *diversion) {
    if (!order)
        return HOOK_REPLACE; /* as when a signal's handler raised while the Python side ran */
    HookAction action = order == Py_None ? HOOK_GO_ON : HOOK_REPLACE;
    PyObject *error = NULL, *traceback = NULL, *code = NULL;
    int offset = 0;
    if (order != Py_None && PyArg_ParseTuple(order, "OO|Oi", &error, &traceback, &code, &offset)) {
        hook_raise(error, traceback);
        if (code) {
            *diversion = (Diversion){new_reference(error), new_reference(code), offset};
            action = HOOK_DIVERT;
        }
    }
    Py_DecRef(order);
    return action;
}

static HookAction triage(PyObject *frame, PyObject *error, PyObject *traceback, Diversion *diversion) {
    if (!python_side && !(hold_signals() && load_python_side()))
        return PyErr_Occurred() ? HOOK_REPLACE : HOOK_GO_ON;
    Fate fate = sites_fate(frame, error, classify);
    if (fate == FATE_OPEN)
        return obey(hold_signals() ? call_python_side("suspect", frame, error, traceback) : NULL, diversion);
    return fate == FATE_HANDLED ? HOOK_GO_ON : HOOK_REPLACE;
}

HookAction hook_exception(PyObject *frame, PyObject *error, PyObject *traceback, Diversion *diversion) {
    /* The end of an iterator is reported too, though nothing was raised in this frame. */
    if (!traceback || traceback == Py_None || ((Traceback *)traceback)->frame != frame)
        return HOOK_GO_ON;
    PyObject *code = layout_frame_code(frame);
    if (is_watched(code) || PyErr_GivenExceptionMatches(error, handover_type)) {
        HookAction action = obey(call_python_side("steer", frame, error, traceback), diversion);
        if (action != HOOK_GO_ON)
            return action;
    }
    bool is_own = project_owns(code);
    if (!is_own && !is_watched(code))
        tripwire_ignore(code);
    if (!enabled || !is_own || !may_be_a_bug(error) || was_judged((Traceback *)traceback))
        return HOOK_GO_ON;
    HookAction action = triage(frame, error, traceback, diversion);
    release_signals();
    return action;
}

static PyObject *let_signals_in(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    release_signals();
    return none();
}

static PyObject *set_triage(PyObject *Py_UNUSED(module), PyObject *on) {
    enabled = on == Py_True;
    return none();
}

bool hook_init(PyObject *module, PyObject *load) {
    loader = new_reference(load);
    watched = PySet_New(NULL);
    handover_type = PyErr_NewException("darn.Handover", PyExc_BaseException, NULL);
    return watched && handover_type && PyObject_SetAttrString(module, "watched", watched) == 0 &&
           PyObject_SetAttrString(module, "Handover", handover_type) == 0;
}

PyMethodDef hook_methods[] = {
    {"let_signals_in", let_signals_in, METH_NOARGS, NULL},
    {"set_triage", set_triage, METH_O, NULL},
    {0},
};
