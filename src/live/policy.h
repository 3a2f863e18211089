/* policy.h: what is enough for a paused program to go on. */
#pragma once

#include "live/settings.h"
#include "parts/trial.h"

/* Why the program may not go on with this judged trial, or NULL if it may. */
const char *policy_objection(Arena *arena, const Settings *settings, const Trial *trial);
