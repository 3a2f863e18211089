/* completion.h: scripts that teach a shell darn's commands and flags. Each is printed on stdout. */
#pragma once

#include "base/arena.h"

void completion_for_bash(Arena *arena);
void completion_for_zsh(Arena *arena);
void completion_for_fish(Arena *arena);
