#include "novelty.h"

#include "internals.h"
#include "layout.h"

#include <stdlib.h>
#include <unistd.h>

/* One byte for each 8 bytes of address space, in pages that are made on demand. */
enum { GRAIN_BITS = 3, PAGE_BITS = 28, ADDRESS_BITS = 48 };
enum { GC_HEADER = 16, MANAGED_HEADER = 16, FLAG_MANAGED_WEAKREF = 1 << 3, FLAG_MANAGED_DICT = 1 << 4 };
enum { TYPE_ITERNEXT = 224, MAX_TYPES = 1 << 14 };

static unsigned char **pages;
static Allocator inner;

static struct {
    PyTypeObject *type;
    iternextfunc next;
} iterator_types[MAX_TYPES];
static PyObject *advanced; /* the type of the first old iterator that was asked for an item */

static void mark(const void *block, bool is_new) {
    uintptr_t address = (uintptr_t)block;
    if (!block || address >> ADDRESS_BITS)
        return;
    unsigned char **page = &pages[address >> PAGE_BITS];
    if (!*page && !(*page = calloc((size_t)1 << (PAGE_BITS - GRAIN_BITS), 1)))
        _exit(EXIT_FAILURE);
    (*page)[(address & ((1U << PAGE_BITS) - 1)) >> GRAIN_BITS] = is_new;
}

static bool is_marked(uintptr_t address) {
    const unsigned char *page = address >> ADDRESS_BITS ? NULL : pages[address >> PAGE_BITS];
    return page && page[(address & ((1U << PAGE_BITS) - 1)) >> GRAIN_BITS];
}

static void *allocate(void *Py_UNUSED(context), size_t size) {
    void *block = inner.allocate(inner.context, size);
    mark(block, true);
    return block;
}

static void *allocate_zeroed(void *Py_UNUSED(context), size_t count, size_t size) {
    void *block = inner.allocate_zeroed(inner.context, count, size);
    mark(block, true);
    return block;
}

static void *resize(void *Py_UNUSED(context), void *block, size_t size) {
    bool was_new = !block || is_marked((uintptr_t)block);
    void *moved = inner.resize(inner.context, block, size);
    mark(moved, was_new);
    return moved;
}

static void release(void *Py_UNUSED(context), void *block) {
    inner.release(inner.context, block);
}

static bool is_new_object(PyObject *object) {
    unsigned long flags = PyType_GetFlags(Py_TYPE(object));
    unsigned long managed = layout->minor >= 11 ? FLAG_MANAGED_DICT | FLAG_MANAGED_WEAKREF : 0;
    size_t header = (flags & Py_TPFLAGS_HAVE_GC ? GC_HEADER : 0) + (flags & managed ? MANAGED_HEADER : 0);
    return is_marked((uintptr_t)object - header);
}

static size_t row_of(const PyTypeObject *type) {
    size_t i = ((uintptr_t)type >> 4) % MAX_TYPES;
    while (iterator_types[i].type && iterator_types[i].type != type)
        i = (i + 1) % MAX_TYPES;
    return i;
}

static PyObject *next_watched(PyObject *iterator) {
    if (!advanced && !is_new_object(iterator))
        advanced = (PyObject *)Py_TYPE(iterator);
    PyTypeObject *type = Py_TYPE(iterator);
    while (!iterator_types[row_of(type)].type) { /* a subclass made since, which inherited this function */
        PyObject *base = PyObject_GetAttrString((PyObject *)type, "__base__");
        Py_DecRef(base);
        type = (PyTypeObject *)base;
    }
    return iterator_types[row_of(type)].next(iterator);
}

static PyObject *begin_epoch(PyObject *Py_UNUSED(module), PyObject *types) {
    pages = calloc((size_t)1 << (ADDRESS_BITS - PAGE_BITS), sizeof *pages);
    if (!pages || PyList_Size(types) >= MAX_TYPES)
        return PyErr_NoMemory();
    for (Py_ssize_t i = 0; i < PyList_Size(types); i++) {
        PyTypeObject *type = (PyTypeObject *)PyList_GetItem(types, i);
        iternextfunc *next = &FIELD(iternextfunc, type, TYPE_ITERNEXT);
        if (*next && *next != next_watched) {
            size_t row = row_of(type);
            iterator_types[row].type = type;
            iterator_types[row].next = *next;
            *next = next_watched;
        }
    }
    Allocator watching = {NULL, allocate, allocate_zeroed, resize, release};
    PyMem_GetAllocator(ALLOCATOR_OF_OBJECTS, &inner);
    PyMem_SetAllocator(ALLOCATOR_OF_OBJECTS, &watching);
    return none();
}

static PyObject *is_old(PyObject *Py_UNUSED(module), PyObject *object) {
    return PyBool_FromLong(!is_new_object(object));
}

static PyObject *take_advanced(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    PyObject *type = advanced ? new_reference(advanced) : none();
    advanced = NULL;
    return type;
}

PyMethodDef novelty_methods[] = {
    {"begin_epoch", begin_epoch, METH_O, NULL},
    {"is_old", is_old, METH_O, NULL},
    {"take_advanced", take_advanced, METH_NOARGS, NULL},
    {0},
};
