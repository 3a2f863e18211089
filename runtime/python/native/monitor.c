#include "monitor.h"

#include "hook.h"
#include "internals.h"
#include "layout.h"

enum { TOOL = 4 };

/* The interpreter looks for a handler in whatever code the frame has when this returns, and pops the
 * old locals as if they were stack. The old code is never released: the interpreter still points into it. */
static void divert(PyObject *frame, const Diversion *diversion) {
    void *data = layout_frame_data(frame);
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    FIELD(char *, data, layout->instruction) = layout_instructions(diversion->code) + diversion->offset;
    FIELD(PyObject *, data, layout->code) = diversion->code;
    PyErr_Restore(type, error, traceback);
    Py_DecRef(diversion->error);
}

static PyObject *on_raise(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *error = PyTuple_GetItem(arguments, 2);
    PyObject *frame = (PyObject *)PyEval_GetFrame();
    if (!error || !frame)
        return error ? none() : NULL;
    PyObject *traceback = PyException_GetTraceback(error);
    Diversion diversion;
    HookAction action = hook_exception(frame, error, traceback, &diversion);
    if (action == HOOK_DIVERT)
        divert(frame, &diversion);
    Py_DecRef(traceback);
    return action == HOOK_GO_ON ? none() : NULL;
}

static bool succeeded(PyObject *result) {
    Py_DecRef(result);
    return result != NULL;
}

bool monitor_start(PyObject *module) {
    static PyMethodDef definition = {"on_raise", on_raise, METH_VARARGS, NULL};
    PyObject *monitoring = PySys_GetObject("monitoring");
    PyObject *events = monitoring ? PyObject_GetAttrString(monitoring, "events") : NULL;
    PyObject *raised = events ? PyObject_GetAttrString(events, "RAISE") : NULL;
    PyObject *callback = raised ? PyCFunction_NewEx(&definition, NULL, NULL) : NULL;
    bool started = callback && succeeded(PyObject_CallMethod(monitoring, "use_tool_id", "is", TOOL, "darn")) &&
                   succeeded(PyObject_CallMethod(monitoring, "register_callback", "iOO", TOOL, raised, callback)) &&
                   succeeded(PyObject_CallMethod(monitoring, "set_events", "iO", TOOL, raised));
    Py_DecRef(callback);
    Py_DecRef(raised);
    Py_DecRef(events);
    return started && PyModule_AddIntConstant(module, "TOOL", TOOL) == 0;
}
