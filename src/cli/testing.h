/* testing.h: what `darn fix` and `darn locate` share: from their options to what was found. */
#pragma once

#include "cli/command.h"

/* It prints its own errors. From here on an interrupt only asks darn to wind up: see interrupt_pass_on. Without a
 * report, only the findings' `mending` is filled in. */
bool testing_run(Arena *arena, Options *options, bool only_locates, IssueFindings *out);

/* Whether the flags make sense together. */
bool testing_check(Arena *arena, const Options *options, Error *err);
/* Its two halves, for a caller that has many reports. */
bool testing_prepare(Arena *arena, Options *options, bool only_locates, Error *err);
bool testing_search(Arena *arena, Options *options, IssueFindings *out, Error *err);
int64_t testing_budget_ms(const Options *options);
