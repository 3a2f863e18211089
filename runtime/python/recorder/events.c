#include "events.h"

#include "../native/layout.h"
#include "aside.h"
#include "watch.h"

/* Python's own numbers, which its headers keep from a build for every version. */
enum { FASTCALL = 0x80, EVENT_CALL = 0, EVENT_LINE = 2, EVENT_RETURN = 3, FRAME_SUSPENDED = -1, YIELD_VALUE = 86 };
enum { TOOL = 3 };

OPTIONAL void PyEval_SetProfile(TraceFunction function, PyObject *object);

static PyObject *monitoring, *disable;
static long line_event;

/* Asking for it makes an object, which only resumable code needs. */
static const void *frame_for(KnownCode code) {
    return code.is_resumable ? PyEval_GetFrame() : NULL;
}

static PyObject *reply(KnownCode code) {
    return code.number ? none() : new_reference(disable);
}

static PyObject *on_entry(PyObject *object, bool may_resume) {
    KnownCode code = codes_know(object);
    if (code.number)
        recorder_enter(code, frame_for(code), may_resume);
    return reply(code);
}

static PyObject *on_start(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t Py_UNUSED(count)) {
    return on_entry(arguments[0], false);
}

static PyObject *on_resume(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t Py_UNUSED(count)) {
    return on_entry(arguments[0], true);
}

static PyObject *on_end(PyObject *const *arguments, RunEnd end) {
    KnownCode code = codes_know(arguments[0]);
    if (code.number)
        recorder_leave(code, end == RUN_YIELDED ? frame_for(code) : NULL, end, arguments[2]);
    return reply(code);
}

static PyObject *on_return(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t Py_UNUSED(count)) {
    return on_end(arguments, RUN_RETURNED);
}

static PyObject *on_yield(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t Py_UNUSED(count)) {
    return on_end(arguments, RUN_YIELDED);
}

/* These three cannot be turned off for one code. */
static PyObject *on_throw(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    Py_DecRef(on_resume(module, arguments, count));
    return none();
}

static PyObject *on_unwind(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t Py_UNUSED(count)) {
    Py_DecRef(on_end(arguments, RUN_RAISED));
    return none();
}

static PyObject *on_raise(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t Py_UNUSED(count)) {
    watch_raised(arguments[0], arguments[2]);
    return none();
}

static PyObject *on_line(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t Py_UNUSED(count)) {
    watch_line(arguments[0], (uint32_t)PyLong_AsLong(arguments[1]));
    return none();
}

static PyObject *use_monitoring(PyObject *Py_UNUSED(module), PyObject *arguments) {
    if (!PyArg_ParseTuple(arguments, "OOl", &monitoring, &disable, &line_event))
        return NULL;
    Py_IncRef(arguments);
    return PyLong_FromLong(TOOL);
}

static bool has_yielded(PyObject *frame) {
    if (layout->family == FAMILY_TRACED)
        return *FIELD(unsigned char *, layout_frame_data(frame), layout->instruction) == YIELD_VALUE;
    if (layout->state)
        return FIELD(signed char, frame, layout->state) == FRAME_SUSPENDED;
    return FIELD(void *, frame, layout->stack_top) != NULL;
}

static int on_profile_event(PyObject *Py_UNUSED(self), PyObject *frame, int event, PyObject *value) {
    if (event != EVENT_CALL && event != EVENT_RETURN)
        return 0;
    KnownCode code = codes_know(layout_frame_code(frame));
    if (!code.number)
        return 0;
    if (event == EVENT_CALL)
        recorder_enter(code, frame, true);
    else if (!value)
        recorder_leave(code, frame, RUN_RAISED, NULL);
    else
        recorder_leave(code, frame, code.is_resumable && has_yielded(frame) ? RUN_YIELDED : RUN_RETURNED, value);
    return 0;
}

/* In a new thread this is itself the profile function, for the first call, which must not be lost. */
static PyObject *profile_this_thread(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyEval_SetProfile(on_profile_event, NULL);
    if (PyTuple_Size(arguments) > 1 && PyUnicode_CompareWithASCIIString(PyTuple_GetItem(arguments, 1), "call") == 0)
        on_profile_event(NULL, PyTuple_GetItem(arguments, 0), EVENT_CALL, NULL);
    return none();
}

static PyObject *note_displacement(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    bool is_displaced = FIELD(TraceFunction, PyThreadState_Get(), layout->profile_function) != on_profile_event;
    if (is_displaced && recorder_state == RECORDER_RECORDING)
        recording->was_displaced = true;
    return none();
}

static int on_trace_event(PyObject *Py_UNUSED(self), PyObject *frame, int event, PyObject *argument) {
    PyObject *code = layout_frame_code(frame);
    if (event == EVENT_LINE && watch_wants_lines(code))
        watch_line(code, (uint32_t)PyFrame_GetLineNumber((void *)frame));
    else if (event == TRACE_EXCEPTION)
        watch_raised(code, PyTuple_GetItem(argument, 1));
    return 0;
}

bool events_tell_what_unwinds(void) {
    return monitoring != NULL;
}

void events_hear_exceptions(void) {
    if (monitoring || FIELD(TraceFunction, PyThreadState_Get(), layout->trace_function) == on_trace_event)
        return;
    Aside aside = aside_begin();
    PyEval_SetTrace(on_trace_event, NULL);
    aside_end(aside);
}

void events_hear_lines(uint32_t code) {
    static bool is_heard;
    events_hear_exceptions();
    if (!monitoring || is_heard)
        return;
    is_heard = true;
    Aside aside = aside_begin();
    Py_DecRef(PyObject_CallMethod(monitoring, "set_local_events", "iOl", TOOL, codes_object(code), line_event));
    aside_end(aside);
}

#define CALLBACK(name)                                                                                                 \
    { #name, (PyCFunction)(void (*)(void))name, FASTCALL, NULL }

PyMethodDef events_methods[] = {
    CALLBACK(on_start),
    CALLBACK(on_resume),
    CALLBACK(on_throw),
    CALLBACK(on_return),
    CALLBACK(on_yield),
    CALLBACK(on_unwind),
    CALLBACK(on_raise),
    CALLBACK(on_line),
    {"use_monitoring", use_monitoring, METH_VARARGS, NULL},
    {"profile_this_thread", profile_this_thread, METH_VARARGS, NULL},
    {"note_displacement", note_displacement, METH_NOARGS, NULL},
    {0},
};
