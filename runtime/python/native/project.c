#include "project.h"

#include "base/packages.h"
#include "internals.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Programs that generate code can make up file names without end. */
enum { MAX_REMEMBERED_NAMES = 20000 };

static PyObject *start_folder, *root, *included, *foreign;
static PyObject *paths_by_name; /* co_filename: its real path if it is the project's, else None */
static PyObject *name_attribute;

/* The part of `path` below `place`, or NULL. */
static const char *below(const char *path, PyObject *place) {
    const char *prefix = PyBytes_AsString(place);
    size_t length = strcmp(prefix, "/") == 0 ? 0 : strlen(prefix);
    bool inside = strncmp(path, prefix, length) == 0 && (path[length] == '/' || path[length] == '\0');
    return inside ? path + length : NULL;
}

static bool below_any(const char *path, PyObject *places) {
    for (Py_ssize_t i = 0; i < PyList_Size(places); i++)
        if (below(path, PyList_GetItem(places, i)))
            return true;
    return false;
}

/* Cython and template engines name their own sources in frames. */
static bool is_python_source(const char *path) {
    const char *extension = strrchr(strrchr(path, '/'), '.');
    return !extension || strcmp(extension, ".py") == 0 || strcmp(extension, ".pyw") == 0;
}

static bool is_in_included_package(const char *path) {
    for (Py_ssize_t i = 0; i < PyList_Size(included); i++) {
        const char *name = PyBytes_AsString(PyList_GetItem(included, i));
        if (name[0] != '/' && package_holds(name, path))
            return true;
    }
    return false;
}

static bool is_own(const char *path) {
    if (!is_python_source(path))
        return false;
    if (below_any(path, included) || is_in_included_package(path))
        return true;
    const char *inner = below(path, root);
    return inner && !below_any(path, foreign) && !strstr(inner, "/site-packages/") && !strstr(inner, "/dist-packages/");
}

static PyObject *resolve(PyObject *name) {
    PyObject *encoded = PyUnicode_EncodeFSDefault(name);
    if (!encoded) {
        PyErr_Clear();
        return none();
    }
    const char *given = PyBytes_AsString(encoded);
    char absolute[2 * PATH_MAX], real[PATH_MAX];
    (void)snprintf(absolute, sizeof absolute, "%s/%s", given[0] == '/' ? "" : PyBytes_AsString(start_folder), given);
    bool own = given[0] && realpath(absolute, real) && is_own(real);
    Py_DecRef(encoded);
    return own ? PyUnicode_DecodeFSDefault(real) : none();
}

static PyObject *own_path(PyObject *Py_UNUSED(module), PyObject *code) {
    PyObject *name = PyObject_GetAttr(code, name_attribute);
    if (!name)
        return NULL;
    PyObject *path = PyDict_GetItem(paths_by_name, name);
    if (path) {
        Py_IncRef(path);
    } else if ((path = resolve(name))) {
        if (PyDict_Size(paths_by_name) >= MAX_REMEMBERED_NAMES)
            PyDict_Clear(paths_by_name);
        PyDict_SetItem(paths_by_name, name, path);
    }
    Py_DecRef(name);
    return path;
}

PyObject *project_path(PyObject *code) {
    PyObject *path = own_path(NULL, code);
    if (!path)
        PyErr_Clear();
    if (path != Py_None)
        return path;
    Py_DecRef(path);
    return NULL;
}

bool project_owns(PyObject *code) {
    PyObject *path = project_path(code);
    Py_DecRef(path);
    return path != NULL;
}

bool project_init(PyObject *places) {
    if (!PyArg_ParseTuple(places, "SSO!O!", &start_folder, &root, &PyList_Type, &included, &PyList_Type, &foreign))
        return false;
    Py_IncRef(places);
    paths_by_name = PyDict_New();
    name_attribute = PyUnicode_InternFromString("co_filename");
    return paths_by_name && name_attribute;
}

PyMethodDef project_methods[] = {
    {"own_path", own_path, METH_O, NULL},
    {0},
};
