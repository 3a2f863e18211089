#include "launch.h"

#include "evaluate.h"
#include "hook.h"
#include "internals.h"
#include "layout.h"
#include "tracer.h"

/* Frames that filling may use beyond the program's own limit. */
enum { HEADROOM = 50 };

static PyObject *filler;

bool launch_enter(PyObject *frame) {
    Py_SetRecursionLimit(Py_GetRecursionLimit() + HEADROOM);
    PyObject *error = PyObject_CallFunctionObjArgs(filler, frame, NULL);
    Py_SetRecursionLimit(Py_GetRecursionLimit() - HEADROOM);
    bool entered = error == Py_None;
    if (error && !entered) {
        PyObject *traceback = PyException_GetTraceback(error);
        hook_raise(error, traceback ? traceback : Py_None);
        Py_DecRef(traceback);
    }
    Py_DecRef(error);
    return entered;
}

static PyObject *enter(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    return launch_enter((PyObject *)PyEval_GetFrame()) ? none() : NULL;
}

static PyObject *set_filler(PyObject *Py_UNUSED(module), PyObject *function) {
    filler = new_reference(function);
    return none();
}

static PyObject *launch(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *code, *globals, *locals, *closure;
    int argument_count, as_generator;
    if (!PyArg_ParseTuple(arguments, "OOOOip", &code, &globals, &locals, &closure, &argument_count, &as_generator))
        return NULL;
    if (layout->family == FAMILY_BLOCKS)
        return evaluate_launch(code, globals, locals, as_generator);
    tracer_settle();
    PyObject *placeholder = Py_None;
    return PyEval_EvalCodeEx(code, globals, locals, &placeholder, argument_count, NULL, 0, NULL, 0, NULL,
                             closure == Py_None ? NULL : closure);
}

static PyObject *run_script(PyObject *script, PyObject *Py_UNUSED(arguments)) {
    PyObject *globals = PyTuple_GetItem(script, 1);
    return PyEval_EvalCode(PyTuple_GetItem(script, 0), globals, globals);
}

/* Takes a code and its globals, and gives a function that runs it whatever its arguments. */
static PyObject *script_runner(PyObject *Py_UNUSED(module), PyObject *script) {
    static PyMethodDef definition = {"run_script", run_script, METH_VARARGS, NULL};
    return PyCFunction_NewEx(&definition, script, NULL);
}

PyMethodDef launch_methods[] = {
    {"script_runner", script_runner, METH_VARARGS, NULL},
    {"enter", enter, METH_NOARGS, NULL},
    {"set_filler", set_filler, METH_O, NULL},
    {"launch", launch, METH_VARARGS, NULL},
    {0},
};
