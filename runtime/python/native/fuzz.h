/* fuzz.h: coverage-guided comparison of two functions. Wherever the old one works, the new one must give the
 * same result, change its arguments alike and write the same output. For forks only. */
#pragma once

#include <Python.h>

extern PyMethodDef fuzz_methods[];
