/* checkpoint.h: the system calls that checkpoints need, and that Python lacks or would make in the program's sight. */
#pragma once

#include <Python.h>

extern PyMethodDef checkpoint_methods[];
