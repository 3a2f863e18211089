#include "shape.h"

#include "hashing.h"
#include "internals.h"

#include <string.h>

enum { MOST_PARTS = 20000, MOST_DEPTH = 40, OPAQUE_UNLESS_AT_TOP = 2 };

static PyObject *helpers;
static PyObject *shapes_by_type;
static PyObject *singletons; /* the ids of objects that the program may compare by identity */

typedef struct {
    PyObject *seen; /* by id: an object's copy, or its number in a digest */
    Py_ssize_t parts_left;
} Walk;

PyObject *shape_help(const char *name, PyObject *value, PyObject *other) {
    PyObject *function = PyDict_GetItemString(helpers, name);
    return function ? PyObject_CallFunctionObjArgs(function, value, other, NULL)
                    : PyErr_Format(PyExc_KeyError, "%s", name);
}

Shape shape_of(PyObject *value) {
    PyObject *type = (PyObject *)Py_TYPE(value);
    PyObject *known = PyDict_GetItem(shapes_by_type, type);
    if (known)
        return (Shape)PyLong_AsLong(known);
    PyObject *found = shape_help("shape_of", type, NULL);
    Shape shape =
        found && PyDict_SetItem(shapes_by_type, type, found) == 0 ? (Shape)PyLong_AsLong(found) : SHAPE_OPAQUE;
    Py_DecRef(found);
    PyErr_Clear();
    return shape;
}

static PyObject *flatten(PyObject *dict) {
    PyObject *parts = PyList_New(2 * PyDict_Size(dict));
    PyObject *key, *value;
    for (Py_ssize_t position = 0, i = 0; parts && PyDict_Next(dict, &position, &key, &value); i += 2) {
        PyList_SetItem(parts, i, new_reference(key));
        PyList_SetItem(parts, i + 1, new_reference(value));
    }
    return parts;
}

PyObject *shape_parts(PyObject *value, Shape shape) {
    if (shape == SHAPE_LIST || shape == SHAPE_TUPLE)
        return PySequence_List(value);
    if (shape == SHAPE_DICT)
        return flatten(value);
    if (shape != SHAPE_INSTANCE)
        return shape_help("parts_of", value, NULL);
    PyObject *fields = PyObject_GenericGetDict(value, NULL);
    PyObject *parts = fields ? flatten(fields) : NULL;
    Py_DecRef(fields);
    return parts;
}

/* Lists, dicts and instances can exist before their parts do, and so can be in cycles. */
static PyObject *make_empty(PyObject *model, Shape shape) {
    if (shape == SHAPE_INSTANCE)
        return PyObject_CallMethod((PyObject *)&PyBaseObject_Type, "__new__", "O", Py_TYPE(model));
    return shape == SHAPE_LIST ? PyList_New(0) : PyDict_New();
}

static bool fill(PyObject *empty, Shape shape, PyObject *parts) {
    if (shape == SHAPE_LIST)
        return PyList_SetSlice(empty, 0, 0, parts) == 0;
    PyObject *dict = shape == SHAPE_DICT ? new_reference(empty) : PyObject_GenericGetDict(empty, NULL);
    bool ok = dict != NULL;
    for (Py_ssize_t i = 0; ok && i + 1 < PyList_Size(parts); i += 2)
        ok = PyDict_SetItem(dict, PyList_GetItem(parts, i), PyList_GetItem(parts, i + 1)) == 0;
    Py_DecRef(dict);
    return ok;
}

PyObject *shape_rebuild(PyObject *model, Shape shape, PyObject *parts) {
    if (shape == SHAPE_TUPLE)
        return PyList_AsTuple(parts);
    if (shape > SHAPE_TUPLE)
        return shape_help("rebuild", model, parts);
    PyObject *value = make_empty(model, shape);
    if (value && !fill(value, shape, parts)) {
        Py_DecRef(value);
        return NULL;
    }
    return value;
}

/* Takes the value's parts from the budget. NULL, with no error, if they are too many or cannot be had. */
static PyObject *parts_within(Walk *walk, PyObject *value, Shape shape, int depth) {
    bool is_sized = shape == SHAPE_LIST || shape == SHAPE_TUPLE || shape == SHAPE_DICT;
    if (depth > MOST_DEPTH || walk->parts_left <= 0 || (is_sized && PyObject_Size(value) > walk->parts_left))
        return NULL;
    PyObject *parts = shape_parts(value, shape);
    if (parts)
        walk->parts_left -= PyList_Size(parts) + 1;
    else
        PyErr_Clear();
    return parts;
}

static PyObject *copy(Walk *walk, PyObject *value, int depth);

static PyObject *copy_composite(Walk *walk, PyObject *value, Shape shape, PyObject *id, int depth) {
    PyObject *parts = parts_within(walk, value, shape, depth);
    if (!parts)
        return NULL;
    PyObject *result = shape < SHAPE_TUPLE ? make_empty(value, shape) : new_reference(value);
    if (result) {
        PyDict_SetItem(walk->seen, id, result);
        for (Py_ssize_t i = 0; i < PyList_Size(parts); i++)
            PyList_SetItem(parts, i, copy(walk, PyList_GetItem(parts, i), depth + 1));
        PyObject *first = result;
        result = shape < SHAPE_TUPLE ? (fill(first, shape, parts) ? new_reference(first) : NULL)
                                     : shape_rebuild(value, shape, parts);
        Py_DecRef(first);
    }
    Py_DecRef(parts);
    return result;
}

/* Never fails: what cannot be copied is shared. */
static PyObject *copy(Walk *walk, PyObject *value, int depth) {
    Shape shape = shape_of(value);
    if (shape < SHAPE_ARRAY)
        return new_reference(value);
    PyObject *id = PyLong_FromVoidPtr(value);
    PyObject *result = PyDict_GetItem(walk->seen, id);
    if (result) {
        Py_IncRef(result);
    } else if (depth < OPAQUE_UNLESS_AT_TOP || PySet_Contains(singletons, id) != 1) {
        result =
            shape_has_parts(shape) ? copy_composite(walk, value, shape, id, depth) : shape_help("clone", value, NULL);
        PyErr_Clear();
        PyDict_SetItem(walk->seen, id, result ? result : value);
    }
    Py_DecRef(id);
    return result ? result : new_reference(value);
}

PyObject *shape_copy(PyObject *value) {
    Walk walk = {PyDict_New(), MOST_PARTS};
    PyObject *result = walk.seen ? copy(&walk, value, 0) : NULL;
    Py_DecRef(walk.seen);
    return result;
}

static uint64_t hash_of(PyObject *value) {
    Py_hash_t hash = value ? PyObject_Hash(value) : 0;
    PyErr_Clear();
    return (uint64_t)hash;
}

static uint64_t digest_leaf(PyObject *value, Shape shape) {
    if (shape == SHAPE_INT) { /* -1 and -2 have one hash */
        int overflow;
        long long number = PyLong_AsLongLongAndOverflow(value, &overflow);
        return overflow ? hash_of(value) : (uint64_t)number;
    }
    if (shape == SHAPE_FLOAT) {
        double number = PyFloat_AsDouble(value);
        uint64_t bits = 0;
        if (number == number)
            memcpy(&bits, &number, sizeof bits);
        return bits;
    }
    if (shape >= SHAPE_NONE && shape <= SHAPE_BYTES)
        return hash_of(value);
    PyObject *frozen = shape_help("frozen", value, NULL);
    uint64_t digest = hash_of(frozen);
    Py_DecRef(frozen);
    return digest;
}

static uint64_t digest(Walk *walk, PyObject *value, int depth);

static uint64_t digest_parts(Walk *walk, PyObject *value, Shape shape, int depth) {
    PyObject *parts = parts_within(walk, value, shape, depth);
    bool is_unordered = PyAnySet_Check(value);
    uint64_t total = 0;
    for (Py_ssize_t i = 0; parts && i < PyList_Size(parts); i++) {
        uint64_t part = digest(walk, PyList_GetItem(parts, i), depth + 1);
        total = is_unordered ? total + part : hash_mix(total, part);
    }
    Py_DecRef(parts);
    return total;
}

static uint64_t digest(Walk *walk, PyObject *value, int depth) {
    Shape shape = shape_of(value);
    if (!shape_has_parts(shape))
        return hash_mix(shape, digest_leaf(value, shape));
    uint64_t kind = shape == SHAPE_INSTANCE || shape > SHAPE_TUPLE ? (uintptr_t)Py_TYPE(value) : (uint64_t)shape;
    PyObject *id = PyLong_FromVoidPtr(value);
    uint64_t contents = 0;
    if (!PyDict_GetItem(walk->seen, id)) { /* else a cycle */
        PyDict_SetItem(walk->seen, id, value);
        contents = digest_parts(walk, value, shape, depth);
        PyDict_DelItem(walk->seen, id);
    }
    Py_DecRef(id);
    return hash_mix(kind, contents);
}

uint64_t shape_digest(PyObject *value) {
    Walk walk = {PyDict_New(), MOST_PARTS};
    uint64_t result = walk.seen ? digest(&walk, value, 0) : 0;
    Py_DecRef(walk.seen);
    PyErr_Clear();
    return result;
}

static PyObject *set_shapes(PyObject *Py_UNUSED(module), PyObject *arguments) {
    if (!PyArg_ParseTuple(arguments, "O!O!", &PyDict_Type, &helpers, &PySet_Type, &singletons))
        return NULL;
    Py_IncRef(arguments);
    shapes_by_type = PyDict_New();
    return shapes_by_type ? none() : NULL;
}

static PyObject *copy_value(PyObject *Py_UNUSED(module), PyObject *value) {
    return shape_copy(value);
}

static PyObject *digest_value(PyObject *Py_UNUSED(module), PyObject *value) {
    return PyLong_FromUnsignedLongLong(shape_digest(value));
}

PyMethodDef shape_methods[] = {
    {"set_shapes", set_shapes, METH_VARARGS, NULL},
    {"copy_value", copy_value, METH_O, NULL},
    {"digest_value", digest_value, METH_O, NULL},
    {0},
};
