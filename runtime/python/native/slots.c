#include "slots.h"

#include "internals.h"
#include "layout.h"

#include <stdint.h>

enum { TAG_BITS = 2, TAG_MASK = 3, TAG_BORROWED = 1, TAG_INTEGER = 3 };
enum { MAX_BLOCKS = 20, STATE_SUSPENDED = -1 };

typedef struct {
    int kind, handler, level;
} Block;

static const char TAGGED_INTEGER[] = "darn.tagged";
static PyObject *empty;

static uintptr_t *frame_slots(PyObject *frame) {
    return &FIELD(uintptr_t, layout_frame_data(frame), layout->slots);
}

static PyObject *slot_read(uintptr_t bits) {
    if (layout->tagged_slots) {
        if ((bits & TAG_MASK) == TAG_INTEGER)
            return PyCapsule_New((void *)bits, TAGGED_INTEGER, NULL);
        bits &= ~(uintptr_t)TAG_MASK;
    }
    return new_reference(bits ? (PyObject *)bits : empty);
}

static bool is_immortal(PyObject *object) {
    return (int32_t)object->ob_refcnt < 0;
}

static uintptr_t slot_for(PyObject *value) {
    if (value == empty)
        return layout->tagged_slots ? TAG_BORROWED : 0;
    if (PyCapsule_IsValid(value, TAGGED_INTEGER))
        return (uintptr_t)PyCapsule_GetPointer(value, TAGGED_INTEGER);
    if (layout->tagged_slots && is_immortal(value))
        return (uintptr_t)value | TAG_BORROWED;
    return (uintptr_t)new_reference(value);
}

static void slot_release(uintptr_t bits) {
    if (!(bits & TAG_MASK))
        Py_DecRef((PyObject *)bits);
}

static PyObject *read_slots(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *frame;
    Py_ssize_t start, stop;
    if (!PyArg_ParseTuple(arguments, "Onn", &frame, &start, &stop))
        return NULL;
    PyObject *values = PyList_New(stop - start);
    for (Py_ssize_t i = start; values && i < stop; i++)
        PyList_SetItem(values, i - start, slot_read(frame_slots(frame)[i]));
    return values;
}

static PyObject *write_slots(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *frame, *values;
    Py_ssize_t occupied;
    if (!PyArg_ParseTuple(arguments, "OO!n", &frame, &PyList_Type, &values, &occupied))
        return NULL;
    uintptr_t *slots = frame_slots(frame);
    for (Py_ssize_t i = 0; i < PyList_Size(values); i++) {
        uintptr_t old = i < occupied ? slots[i] : 0;
        slots[i] = slot_for(PyList_GetItem(values, i));
        slot_release(old);
    }
    return none();
}

/* For a slot that holds a tagged integer. */
static PyObject *lower_index(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *frame;
    Py_ssize_t index, amount;
    if (!PyArg_ParseTuple(arguments, "Onn", &frame, &index, &amount))
        return NULL;
    uintptr_t *slot = &frame_slots(frame)[index];
    if (!layout->tagged_slots || (*slot & TAG_MASK) != TAG_INTEGER)
        return PyBool_FromLong(false);
    Py_ssize_t lowered = (Py_ssize_t)(*slot >> TAG_BITS) - amount;
    *slot = (uintptr_t)(lowered > 0 ? lowered : 0) << TAG_BITS | TAG_INTEGER;
    return PyBool_FromLong(true);
}

static PyObject *namespace_of(PyObject *Py_UNUSED(module), PyObject *frame) {
    PyObject *names = FIELD(PyObject *, layout_frame_data(frame), layout->locals);
    return names ? new_reference(names) : none();
}

/* 3.10 counts in instructions, and earlier versions in bytes. */
static int offset_unit(void) {
    return layout->minor == 10 ? 2 : 1;
}

void slots_place(PyObject *frame, int offset, int depth) {
    FIELD(int, frame, layout->instruction) = offset ? (offset - 2) / offset_unit() : -1;
    if (layout->stack_top) {
        FIELD(PyObject **, frame, layout->stack_top) = FIELD(PyObject **, frame, layout->stack_base) + depth;
    } else {
        FIELD(int, frame, layout->stack_depth) = depth;
        FIELD(signed char, frame, layout->state) = STATE_SUSPENDED;
    }
}

/* In 3.8 and 3.9, and only while a tracer has the frame. */
static PyObject *stack_depth(PyObject *Py_UNUSED(module), PyObject *frame) {
    PyObject **top = FIELD(PyObject **, frame, layout->stack_top);
    return PyLong_FromSsize_t(top - FIELD(PyObject **, frame, layout->stack_base));
}

static PyObject *read_blocks(PyObject *Py_UNUSED(module), PyObject *frame) {
    const Block *blocks = &FIELD(Block, frame, layout->blocks);
    int count = FIELD(int, frame, layout->block_count);
    PyObject *rows = PyList_New(count);
    for (int i = 0; rows && i < count; i++) {
        const Block *block = &blocks[i];
        PyList_SetItem(rows, i, Py_BuildValue("iii", block->kind, block->handler * offset_unit(), block->level));
    }
    return rows;
}

static PyObject *place(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *frame, *rows;
    int offset, depth;
    if (!PyArg_ParseTuple(arguments, "OiiO!", &frame, &offset, &depth, &PyList_Type, &rows))
        return NULL;
    Py_ssize_t count = PyList_Size(rows);
    if (count > MAX_BLOCKS)
        return PyErr_Format(PyExc_ValueError, "a frame holds at most %d blocks", MAX_BLOCKS);
    Block *blocks = &FIELD(Block, frame, layout->blocks);
    for (Py_ssize_t i = 0; i < count; i++) {
        Block *block = &blocks[i];
        if (!PyArg_ParseTuple(PyList_GetItem(rows, i), "iii", &block->kind, &block->handler, &block->level))
            return NULL;
        block->handler /= offset_unit();
    }
    FIELD(int, frame, layout->block_count) = (int)count;
    slots_place(frame, offset, depth);
    return none();
}

static PyObject *set_handled(PyObject *Py_UNUSED(module), PyObject *error) {
    if (PyExceptionInstance_Check(error)) {
        PyObject *type = (PyObject *)Py_TYPE(error);
        PyErr_SetExcInfo(new_reference(type), new_reference(error), PyException_GetTraceback(error));
    } else {
        PyErr_SetExcInfo(none(), none(), none());
    }
    return none();
}

bool slots_init(PyObject *module) {
    empty = PyObject_CallObject((PyObject *)&PyBaseObject_Type, NULL);
    return empty && PyObject_SetAttrString(module, "EMPTY", empty) == 0;
}

PyMethodDef slots_methods[] = {
    {"read_slots", read_slots, METH_VARARGS, NULL},
    {"write_slots", write_slots, METH_VARARGS, NULL},
    {"lower_index", lower_index, METH_VARARGS, NULL},
    {"namespace_of", namespace_of, METH_O, NULL},
    {"stack_depth", stack_depth, METH_O, NULL},
    {"read_blocks", read_blocks, METH_O, NULL},
    {"place", place, METH_VARARGS, NULL},
    {"set_handled", set_handled, METH_O, NULL},
    {0},
};
