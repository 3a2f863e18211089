/* examine.h: running patches that all pass the tests against each other, on inputs that the tests do not have. */
#pragma once

#include "suite/suite.h"

/* Sets each verdict's behaviour, its count of inputs compared, and its mishaps. */
bool examine_trials(Suite *suite, const Trials *trials, Error *err);

/* The shortest input on which two trials that were examined together differ: `old` is what the first gives. NULL if
 * there is none. */
const Counterexample *examine_difference(const Suite *suite, const Trial *first, const Trial *second);
