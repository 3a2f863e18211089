/* The part of `darn trace` that is inside Python. One build serves every version, and darn_trace/native.pyi describes
 * its functions. */
#include "../native/layout.h"
#include "../native/project.h"
#include "events.h"
#include "peek.h"
#include "snapshot.h"

static PyObject *start(PyObject *Py_UNUSED(module), PyObject *arguments) {
    int minor;
    const char *engine;
    PyObject *places;
    if (!PyArg_ParseTuple(arguments, "isO!", &minor, &engine, &PyTuple_Type, &places))
        return NULL;
    if (layout)
        return PyBool_FromLong(false); /* a subinterpreter: only the main one is served */
    snapshot_name_engine(engine);
    return layout_select(minor) && project_init(places) ? PyBool_FromLong(true) : NULL;
}

static PyObject *stop(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    recorder_stop();
    return none();
}

static int add_functions(PyObject *module) {
    static PyMethodDef own_methods[] = {{"start", start, METH_VARARGS, NULL}, {"stop", stop, METH_NOARGS, NULL}, {0}};
    PyMethodDef *const tables[] = {own_methods, events_methods, peek_methods};
    for (size_t i = 0; i < sizeof tables / sizeof tables[0]; i++)
        if (PyModule_AddFunctions(module, tables[i]) < 0)
            return -1;
    return 0;
}

EXPORTED PyObject *PyInit_native(void);

PyObject *PyInit_native(void) {
    static PyModuleDef_Slot steps[] = {{Py_mod_exec, (void *)add_functions}, {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "darn_trace.native", .m_slots = steps};
    return PyModuleDef_Init(&definition);
}
