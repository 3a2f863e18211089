/* python.h: the Python back end. */
#pragma once

#include "parts/language.h"

extern const Language lang_python;

/* Its pieces, a file each. */
extern const LiveSupport python_live;
