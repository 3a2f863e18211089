/* hooked.h: `darn hook run`: judging the commits that git tells of, and saying what their author may know. */
#pragma once

#include "batch/hooks.h"
#include "cli/command.h"

/* STATUS_NOT_FOUND only if tests fail. It prints its own errors. */
Status hooked_run(Arena *arena, Options *options, const Repository *repository);
