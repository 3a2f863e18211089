/* process.h: children that the program cannot see, and messages to and from them.
 * A child made with no exit signal raises no SIGCHLD, and only a wait with __WCLONE finds it.
 * No fork handler of the program's runs. */
#pragma once

#include <Python.h>

extern PyMethodDef process_methods[];
