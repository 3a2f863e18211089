/* python.h: the Python back end. */
#pragma once

#include "parts/language.h"

extern const Language lang_python;

/* Its pieces, a file each. */
extern const Grammar python_grammar;
extern const Spelling python_spelling;
extern const LiveSupport python_live;
Fault python_classify(const Exception *exception);
