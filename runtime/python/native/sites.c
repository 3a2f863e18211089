#include "sites.h"

#include "hashing.h"
#include "internals.h"
#include "layout.h"

#include <stdint.h>
#include <string.h>

enum { CAPACITY = 1 << 15, MAX_ENTRIES = CAPACITY / 2 };

static uint64_t keys[CAPACITY];
static unsigned char kinds[CAPACITY];
static size_t entry_count;
static PyObject *kept; /* the codes and types in the keys, so that no address is used again */
static PyObject *back_attribute, *lasti_attribute;

static size_t position(uint64_t key) {
    size_t i = key % CAPACITY;
    while (kinds[i] != SITE_UNKNOWN && keys[i] != key)
        i = (i + 1) % CAPACITY;
    return i;
}

static void forget_all(void) {
    memset(kinds, 0, sizeof kinds);
    entry_count = 0;
    PyList_SetSlice(kept, 0, PyList_Size(kept), NULL);
}

static void remember(uint64_t key, SiteKind kind) {
    if (entry_count >= MAX_ENTRIES)
        forget_all();
    size_t i = position(key);
    keys[i] = key;
    kinds[i] = (unsigned char)kind;
    entry_count++;
}

static uint64_t site_key(PyObject *frame, PyObject *error) {
    PyObject *lasti = PyObject_GetAttr(frame, lasti_attribute);
    uint64_t offset = lasti ? (uint64_t)PyLong_AsLong(lasti) : 0;
    Py_DecRef(lasti);
    return hash_mix(hash_mix(hash_mix(0, (uintptr_t)layout_frame_code(frame)), (uintptr_t)Py_TYPE(error)), offset);
}

/* Borrowed: a frame that is running keeps its caller alive. NULL at the end of the stack. */
static PyObject *caller_of(PyObject *frame) {
    PyObject *caller = PyObject_GetAttr(frame, back_attribute);
    Py_DecRef(caller);
    return caller == Py_None ? NULL : caller;
}

Fate sites_fate(PyObject *frame, PyObject *error, SiteKind (*classify)(PyObject *frame, PyObject *error)) {
    uint64_t chain = 1;
    bool doubtful = false;
    for (; frame; frame = caller_of(frame)) {
        uint64_t site = site_key(frame, error);
        SiteKind kind = kinds[position(site)];
        if (kind == SITE_UNKNOWN) {
            kind = classify(frame, error);
            if (kind == SITE_UNKNOWN)
                return FATE_FAILED;
            remember(site, kind);
            PyList_Append(kept, layout_frame_code(frame));
            PyList_Append(kept, (PyObject *)Py_TYPE(error));
        }
        chain = hash_mix(chain, site);
        doubtful = doubtful || kind == SITE_DOUBTFUL;
        if ((kind == SITE_KEEPS && !doubtful) || kinds[position(chain)] == SITE_KEEPS)
            return FATE_HANDLED;
    }
    return PyErr_Occurred() ? FATE_FAILED : FATE_OPEN;
}

static PyObject *chain_keys(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *frame, *error;
    if (!PyArg_ParseTuple(arguments, "OO", &frame, &error))
        return NULL;
    PyObject *chains = PyList_New(0);
    for (uint64_t chain = 1; chains && frame; frame = caller_of(frame)) {
        chain = hash_mix(chain, site_key(frame, error));
        PyObject *key = PyLong_FromUnsignedLongLong(chain);
        if (key)
            PyList_Append(chains, key);
        Py_DecRef(key);
    }
    return chains;
}

static PyObject *settle_chain(PyObject *Py_UNUSED(module), PyObject *key) {
    remember(PyLong_AsUnsignedLongLong(key), SITE_KEEPS);
    return PyErr_Occurred() ? NULL : none();
}

static PyObject *forget_sites(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    forget_all();
    return none();
}

bool sites_init(void) {
    kept = PyList_New(0);
    back_attribute = PyUnicode_InternFromString("f_back");
    lasti_attribute = PyUnicode_InternFromString("f_lasti");
    return kept && back_attribute && lasti_attribute;
}

PyMethodDef sites_methods[] = {
    {"chain_keys", chain_keys, METH_VARARGS, NULL},
    {"settle_chain", settle_chain, METH_O, NULL},
    {"forget_sites", forget_sites, METH_NOARGS, NULL},
    {0},
};
