/* shape.h: what kind of value this is, and taking values apart and putting them together.
 * Common types are handled here; darn_runtime/shapes.py is asked about the rest. For forks only. */
#pragma once

#include <Python.h>
#include <stdbool.h>
#include <stdint.h>

/* The Python side has the same values. */
typedef enum {
    SHAPE_OPAQUE, /* shared by every copy, and never mutated */
    SHAPE_NONE,
    SHAPE_BOOL,
    SHAPE_INT,
    SHAPE_FLOAT,
    SHAPE_STR,
    SHAPE_BYTES,
    SHAPE_ENUM,
    SHAPE_PATH,
    SHAPE_PATTERN,
    SHAPE_DATE,
    SHAPE_DECIMAL,
    SHAPE_ARRAY,
    SHAPE_BUFFER,   /* mutable, and copied whole */
    SHAPE_LIST,     /* from here on, values have parts */
    SHAPE_DICT,     /* parts: key, value, key, value */
    SHAPE_INSTANCE, /* a plain object with a __dict__; parts as for a dict */
    SHAPE_TUPLE,
    SHAPE_SEQUENCE, /* sets, deques, and subclasses of list */
    SHAPE_MAPPING,  /* subclasses of dict */
    SHAPE_RECORD,   /* slots and named tuples; parts as for a dict */
} Shape;

extern PyMethodDef shape_methods[];

Shape shape_of(PyObject *value);

static inline bool shape_has_parts(Shape shape) {
    return shape >= SHAPE_LIST;
}

static inline bool shape_has_keys(Shape shape) {
    return shape == SHAPE_DICT || shape == SHAPE_INSTANCE || shape == SHAPE_MAPPING || shape == SHAPE_RECORD;
}

/* Calls a function of shapes.py. Like all that follow, it gives a new reference, or NULL with an error set. */
PyObject *shape_help(const char *name, PyObject *value, PyObject *other);

/* A new list. */
PyObject *shape_parts(PyObject *value, Shape shape);

/* A value like `model`, made of `parts`. */
PyObject *shape_rebuild(PyObject *model, Shape shape, PyObject *parts);

/* A deep copy, as far as a budget goes: what lies beyond is shared. */
PyObject *shape_copy(PyObject *value);

/* Equal for equal values, in this process and its forks. Never leaves an error set. */
uint64_t shape_digest(PyObject *value);
