/* monitor.h: watching exceptions and diverting frames in 3.12 and later. */
#pragma once

#include <Python.h>
#include <stdbool.h>

/* Takes one of sys.monitoring's unassigned tool ids, and adds it to the module as TOOL. */
bool monitor_start(PyObject *module);
