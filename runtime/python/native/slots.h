/* slots.h: the locals, cells and value stack of a frame, as one row of slots.
 * A slot with no object in it reads as EMPTY, and a tagged integer as an opaque capsule; both can be
 * written back. The caller says how many slots are in use: nothing here can check that. */
#pragma once

#include <Python.h>
#include <stdbool.h>

extern PyMethodDef slots_methods[];

/* Adds EMPTY to the module. */
bool slots_init(PyObject *module);

/* Before 3.11: makes the frame go on at a byte offset, with `depth` values on its stack. */
void slots_place(PyObject *frame, int offset, int depth);
