/* project.h: which files are the project's own. */
#pragma once

#include <Python.h>
#include <stdbool.h>

extern PyMethodDef project_methods[];

/* `places` is (start folder, root, included paths, foreign paths), all as bytes. */
bool project_init(PyObject *places);

/* Never leaves an error set. */
bool project_owns(PyObject *code);
/* A new reference to the real path of its file; NULL if it is not the project's. */
PyObject *project_path(PyObject *code);
