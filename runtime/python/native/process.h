/* process.h: children that the program cannot see, and messages to and from them.
 * A child made with no exit signal raises no SIGCHLD, and only a wait with __WCLONE finds it.
 * No fork handler of the program's runs. */
#ifndef DARN_NATIVE_PROCESS_H
#define DARN_NATIVE_PROCESS_H

#include <Python.h>

extern PyMethodDef process_methods[];

#endif
