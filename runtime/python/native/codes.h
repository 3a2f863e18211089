/* codes.h: finding the functions and generators of a process, and changing code that is in use. */
#ifndef DARN_NATIVE_CODES_H
#define DARN_NATIVE_CODES_H

#include <Python.h>

extern PyMethodDef codes_methods[];

#endif
