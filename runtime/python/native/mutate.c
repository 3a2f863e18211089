#include "mutate.h"

#include "hashing.h"
#include "internals.h"

/* Deeper fields are an object's own business, and changing them only breaks what it counts on. */
enum { MOST_DEPTH = 6, MOST_ITEMS = 1000, TRIES_FOR_A_FIELD = 6 };

Py_ssize_t mutator_below(Mutator *mutator, Py_ssize_t bound) {
    mutator->random++;
    uint64_t bits = hash_mix(hash_mix(0, mutator->random), mutator->random) >> 8;
    return bound > 0 ? (Py_ssize_t)(bits % (uint64_t)bound) : 0;
}

PyObject *mutator_word(Mutator *mutator, PyTypeObject *type) {
    PyObject *words = PyDict_GetItem(mutator->dictionary, (PyObject *)type);
    Py_ssize_t count = words ? PyList_Size(words) : 0;
    return count ? PyList_GetItem(words, mutator_below(mutator, count)) : NULL;
}

static PyObject *mutate_at(Mutator *mutator, PyObject *value, int depth);

static void mutate_part(Mutator *mutator, PyObject *parts, Py_ssize_t index, int depth) {
    PyList_SetItem(parts, index, mutate_at(mutator, PyList_GetItem(parts, index), depth + 1));
}

static bool is_private(PyObject *name) {
    return PyUnicode_Check(name) && PyUnicode_GetLength(name) > 0 && PyUnicode_ReadChar(name, 0) == '_';
}

/* An argument's own private fields may be changed, but not those of the objects that it holds. */
static void mutate_field(Mutator *mutator, PyObject *parts, int depth) {
    for (int i = 0; i < TRIES_FOR_A_FIELD && PyList_Size(parts) > 0; i++) {
        Py_ssize_t index = 2 * mutator_below(mutator, PyList_Size(parts) / 2);
        bool is_open = depth <= 1 || !is_private(PyList_GetItem(parts, index));
        if (is_open && shape_of(PyList_GetItem(parts, index + 1)) != SHAPE_OPAQUE) {
            mutate_part(mutator, parts, index + 1, depth);
            return;
        }
    }
}

static void repeat_item(Mutator *mutator, PyObject *parts, Py_ssize_t start, Py_ssize_t width, int depth) {
    PyObject *item = PyList_GetSlice(parts, start, start + width);
    Py_ssize_t place = width * mutator_below(mutator, PyList_Size(parts) / width + 1);
    if (item && PyList_SetSlice(parts, place, place, item) == 0 && (width > 1 || mutator_below(mutator, 2)))
        mutate_part(mutator, parts, place, depth);
    Py_DecRef(item);
}

static void add_first_item(Mutator *mutator, PyObject *parts, Py_ssize_t width) {
    for (Py_ssize_t i = 0; i < width; i++) {
        PyObject *word = mutator_word(mutator, mutator_below(mutator, 2) ? &PyUnicode_Type : &PyLong_Type);
        PyList_Append(parts, word ? word : Py_None);
    }
}

/* An item is `width` parts: two in a mapping. */
static void mutate_items(Mutator *mutator, PyObject *container, PyObject *parts, Py_ssize_t width, int depth) {
    enum { DROP_ONE, DROP_REST, CHANGE, CHANGE_TOO, REPEAT, REVERSE, CHOICES };
    Py_ssize_t count = PyList_Size(parts) / width;
    Py_ssize_t start = width * mutator_below(mutator, count);
    Py_ssize_t choice = mutator_below(mutator, mutator->shrinks ? CHANGE_TOO : CHOICES);
    if (count == 0) {
        /* The type of a first item is a guess, made only if no seed shows such a container with items. */
        if (!mutator->shrinks && !PyDict_GetItem(mutator->dictionary, (PyObject *)Py_TYPE(container)))
            add_first_item(mutator, parts, width);
    } else if (choice == DROP_ONE || choice == DROP_REST) {
        PyList_SetSlice(parts, start, choice == DROP_ONE ? start + width : count * width, NULL);
    } else if (choice == REPEAT && count < MOST_ITEMS) {
        repeat_item(mutator, parts, start, width, depth);
    } else if (choice == REVERSE && width == 1) {
        PyList_Reverse(parts);
    } else {
        mutate_part(mutator, parts, start + width - 1, depth);
    }
}

static PyObject *mutate_composite(Mutator *mutator, PyObject *value, Shape shape, int depth) {
    PyObject *parts = shape_parts(value, shape);
    if (!parts)
        return NULL;
    /* Most tuples are records, and the outermost is the arguments. */
    bool keeps_length = shape == SHAPE_TUPLE && (depth == 0 || mutator_below(mutator, 4));
    if (shape == SHAPE_INSTANCE || shape == SHAPE_RECORD)
        mutate_field(mutator, parts, depth);
    else if (!keeps_length)
        mutate_items(mutator, value, parts, shape_has_keys(shape) ? 2 : 1, depth);
    else if (PyList_Size(parts) > 0)
        mutate_part(mutator, parts, mutator_below(mutator, PyList_Size(parts)), depth);
    PyObject *result = PyErr_Occurred() ? NULL : shape_rebuild(value, shape, parts);
    Py_DecRef(parts);
    return result;
}

static PyObject *mutate_at(Mutator *mutator, PyObject *value, int depth) {
    Shape shape = shape_of(value);
    bool may_swap = depth > 0 && shape != SHAPE_OPAQUE && !mutator->shrinks;
    bool swaps = may_swap && (shape == SHAPE_NONE || mutator_below(mutator, shape_has_parts(shape) ? 8 : 4) == 0);
    PyObject *result = swaps ? mutator_word(mutator, Py_TYPE(value)) : NULL;
    if (result)
        return new_reference(result);
    if (!shape_has_parts(shape))
        result = mutate_leaf(mutator, value, shape);
    else if (depth < MOST_DEPTH)
        result = mutate_composite(mutator, value, shape, depth);
    PyErr_Clear();
    return result ? result : new_reference(value);
}

PyObject *mutate(Mutator *mutator, PyObject *value) {
    return mutate_at(mutator, value, 0);
}
