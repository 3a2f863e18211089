/* codes.h: finding the functions and generators of a process, and changing code that is in use. */
#pragma once

#include <Python.h>

extern PyMethodDef codes_methods[];
