/* test_flags.h: the setters of the flags that say how tests are run and searched. */
#pragma once

#include "cli/flags.h"

MendingSettings test_flags_default(Arena *arena);

FlagSetter set_build, set_cases, set_compare, set_results, set_locators, add_corpus;
FlagSetter set_jobs, set_timeout, set_memory, set_network, set_apply, set_hint;
