/* confidence.h: how far to trust a patch that passed, when nothing says what the failing input should give. */
#pragma once

#include "parts/trial.h"

/* Sets the score and the level of every trial. */
void confidence_assess(const Trials *trials);
