/* commands.h: a command and its ending, in words. */
#pragma once

#include "base/sandbox.h"
#include "parts/runner.h"

const char *const *shell_command(Arena *arena, const char *script);
/* A command as the user would type it. */
const char *command_text(Arena *arena, const char *const *argv);
TestStatus ending_status(const Ending *ending);
/* As in "exits with 3"; NULL for success. */
const char *ending_phrase(Arena *arena, const Ending *ending);
