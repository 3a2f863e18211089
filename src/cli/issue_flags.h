/* issue_flags.h: the flags for starting from a bug report. */
#pragma once

#include "cli/flags.h"

FlagSetter set_issue, set_run_snippets, add_at, set_tasks, set_repos, set_embedder, set_rank_by, set_samples;

bool has_issue(const Options *options);
/* Checks them against each other and against the model's, which must be finished. */
bool issue_flags_finish(Arena *arena, Options *options, Error *err);
/* Sets the pins from each --at, once the root is known. */
bool issue_flags_pin(Arena *arena, Options *options, Error *err);
