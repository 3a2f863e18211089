#include "codes.h"

#include "internals.h"
#include "layout.h"

#include <string.h>

enum { MOST_TYPES = 4, GC_FLAGS = 3 };

/* What precedes each object that the collector tracks. */
typedef struct {
    uintptr_t next, previous;
} GcLinks;

static GcLinks *next_links(const GcLinks *links) {
    return (GcLinks *)(links->next & ~(uintptr_t)GC_FLAGS);
}

/* Adds to `found` the objects of these types that are in its own ring of the collector's. Unlike gc.get_objects it
 * writes to none of the others, which in a large heap takes seconds. The ring's head is no object, and what lies
 * where its type would be is only compared. */
static PyObject *find_in_ring(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *found, *types;
    if (!PyArg_ParseTuple(arguments, "O!O!", &PyList_Type, &found, &PyTuple_Type, &types))
        return NULL;
    Py_ssize_t count = PyTuple_Size(types) < MOST_TYPES ? PyTuple_Size(types) : MOST_TYPES;
    PyObject *wanted[MOST_TYPES];
    for (Py_ssize_t i = 0; i < count; i++)
        wanted[i] = PyTuple_GetItem(types, i);
    const GcLinks *start = (GcLinks *)found - 1;
    for (GcLinks *links = next_links(start); links != start; links = next_links(links)) {
        PyObject *object = (PyObject *)(links + 1);
        for (Py_ssize_t i = 0; i < count; i++)
            if ((PyObject *)Py_TYPE(object) == wanted[i] && object->ob_refcnt && PyList_Append(found, object) < 0)
                return NULL;
    }
    return none();
}

/* Before 3.12 only. The new bytecode must be as long as the old. */
static PyObject *overwrite_bytecode(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *code, *bytecode;
    if (!PyArg_ParseTuple(arguments, "OS", &code, &bytecode))
        return NULL;
    PyObject *old = PyObject_GetAttrString(code, "co_code");
    if (!old)
        return NULL;
    Py_ssize_t size = PyBytes_Size(old);
    char *target = layout->family == FAMILY_BLOCKS ? PyBytes_AsString(old) : layout_instructions(code);
    Py_DecRef(old);
    if (!target)
        return NULL;
    if (size != PyBytes_Size(bytecode))
        return PyErr_Format(PyExc_ValueError, "the bytecode differs in length");
    memcpy(target, PyBytes_AsString(bytecode), (size_t)size);
    return none();
}

/* The old constant is never released: a frame may have borrowed it. */
static PyObject *overwrite_constant(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *constants, *value;
    Py_ssize_t index;
    if (!PyArg_ParseTuple(arguments, "O!nO", &PyTuple_Type, &constants, &index, &value))
        return NULL;
    PyObject *old = PyTuple_GetItem(constants, index);
    if (!old)
        return NULL;
    PyObject *size = PyObject_GetAttrString((PyObject *)&PyTuple_Type, "__basicsize__");
    if (!size)
        return NULL;
    PyObject **items = &FIELD(PyObject *, constants, PyLong_AsSsize_t(size));
    Py_DecRef(size);
    if (items[index] != old)
        return PyErr_Format(PyExc_RuntimeError, "darn does not know this version's tuples");
    items[index] = new_reference(value);
    return none();
}

static PyObject *set_closure(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *function, *closure;
    if (!PyArg_ParseTuple(arguments, "OO", &function, &closure) || PyFunction_SetClosure(function, closure) < 0)
        return NULL;
    return none();
}

PyMethodDef codes_methods[] = {
    {"find_in_ring", find_in_ring, METH_VARARGS, NULL},
    {"overwrite_bytecode", overwrite_bytecode, METH_VARARGS, NULL},
    {"overwrite_constant", overwrite_constant, METH_VARARGS, NULL},
    {"set_closure", set_closure, METH_VARARGS, NULL},
    {0},
};
