/* tasks.h: `darn fix` and `darn locate` with --tasks: a line of JSON on stdout for each, as soon as it is done. */
#pragma once

#include "cli/command.h"

Status tasks_run(Arena *arena, Options *options, bool only_locates);
