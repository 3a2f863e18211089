#include "codes.h"

#include "internals.h"
#include "layout.h"

#include <string.h>

/* In C because the list is the whole heap. */
static PyObject *of_types(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *objects, *types;
    if (!PyArg_ParseTuple(arguments, "O!O!", &PyList_Type, &objects, &PyTuple_Type, &types))
        return NULL;
    PyObject *found = PyList_New(0);
    Py_ssize_t count = PyList_Size(objects);
    for (Py_ssize_t t = 0; found && t < PyTuple_Size(types); t++) {
        PyObject *type = PyTuple_GetItem(types, t);
        for (Py_ssize_t i = 0; i < count; i++) {
            PyObject *object = PyList_GetItem(objects, i);
            if ((PyObject *)Py_TYPE(object) == type)
                PyList_Append(found, object);
        }
    }
    return found;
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
    {"of_types", of_types, METH_VARARGS, NULL},
    {"overwrite_bytecode", overwrite_bytecode, METH_VARARGS, NULL},
    {"overwrite_constant", overwrite_constant, METH_VARARGS, NULL},
    {"set_closure", set_closure, METH_VARARGS, NULL},
    {0},
};
