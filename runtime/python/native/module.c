/* The part of the Python runtime that is hot or touches frames. One build serves every version.
 * darn_runtime/native.pyi describes each function. */
#include "checkpoint.h"
#include "codes.h"
#include "fuzz.h"
#include "hook.h"
#include "internals.h"
#include "launch.h"
#include "layout.h"
#include "monitor.h"
#include "novelty.h"
#include "process.h"
#include "project.h"
#include "sandbox.h"
#include "shape.h"
#include "sites.h"
#include "slots.h"
#include "tracer.h"

static PyObject *start(PyObject *module, PyObject *arguments) {
    int minor;
    PyObject *places, *load;
    if (!PyArg_ParseTuple(arguments, "iO!O", &minor, &PyTuple_Type, &places, &load))
        return NULL;
    if (layout)
        return none(); /* a subinterpreter: only the main one is served */
    if (!layout_select(minor) || !project_init(places) || !sites_init() || !slots_init(module) ||
        !hook_init(module, load))
        return NULL;
    bool started = layout->family == FAMILY_MONITORED ? monitor_start(module) : tracer_start();
    return started ? none() : NULL;
}

static int add_functions(PyObject *module) {
    static PyMethodDef start_methods[] = {{"start", start, METH_VARARGS, NULL}, {0}};
    PyMethodDef *const tables[] = {start_methods,   codes_methods,     hook_methods,    launch_methods,
                                   novelty_methods, process_methods,   project_methods, sandbox_methods,
                                   sites_methods,   slots_methods,     tracer_methods,  fuzz_methods,
                                   shape_methods,   checkpoint_methods};
    for (size_t i = 0; i < sizeof tables / sizeof tables[0]; i++)
        if (PyModule_AddFunctions(module, tables[i]) < 0)
            return -1;
    return 0;
}

__attribute__((visibility("default"))) PyObject *PyInit__darn(void);

PyObject *PyInit__darn(void) {
    static PyModuleDef_Slot steps[] = {{Py_mod_exec, (void *)add_functions}, {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_darn", .m_slots = steps};
    return PyModuleDef_Init(&definition);
}
