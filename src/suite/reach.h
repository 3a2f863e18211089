/* reach.h: which tests a patch can make a difference to. */
#pragma once

#include "suite/suite.h"

/* For each test, whether it runs a function that the patch edits. NULL where any might be affected. */
const bool *reach_of(Suite *suite, const Patch *patch);
