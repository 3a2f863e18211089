/* novelty.h: telling the objects made since a moment from the older ones, with no walk of the heap.
 * It wraps the allocator and every iterator type for good, so it is for forks only. */
#pragma once

#include <Python.h>

extern PyMethodDef novelty_methods[];
