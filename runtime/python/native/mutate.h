/* mutate.h: random changes to values that keep their types.
 * A value is never changed in place: the result shares whatever was left alone. */
#pragma once

#include "shape.h"

typedef struct {
    uint64_t random;
    PyObject *dictionary; /* by type, a list of values from the code and the seeds */
    bool shrinks;         /* make only changes towards smaller values */
} Mutator;

/* One change somewhere in the value. A new reference: to the value itself if nothing could be changed. */
PyObject *mutate(Mutator *mutator, PyObject *value);

/* Uniform in [0, bound), and 0 if the bound is not positive. */
Py_ssize_t mutator_below(Mutator *mutator, Py_ssize_t bound);

/* Borrowed: a value of that type from the dictionary, or NULL. */
PyObject *mutator_word(Mutator *mutator, PyTypeObject *type);

/* The mutators of values that have no parts. NULL, perhaps with an error set, if there is no change to make. */
PyObject *mutate_leaf(Mutator *mutator, PyObject *value, Shape shape);
