/* testing.h: what `darn fix` and `darn locate` share: from their options to what was found. */
#pragma once

#include "cli/command.h"

/* It prints its own errors. From here on an interrupt only asks darn to wind up: see interrupt_pass_on. */
bool testing_run(Arena *arena, Options *options, bool only_locates, Mending *out);
