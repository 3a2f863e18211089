/* test_flags.h: the setters of the flags that only `darn fix` and `darn locate` take. */
#pragma once

#include "cli/flags.h"

MendingSettings test_flags_default(Arena *arena);

typedef bool FlagSetter(Arena *arena, Options *options, const char *value, Error *err);
FlagSetter set_build, set_cases, set_compare, set_results, set_locators, add_corpus;
FlagSetter set_jobs, set_timeout, set_memory, set_network, set_apply, set_hint;
