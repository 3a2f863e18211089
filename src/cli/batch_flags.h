/* batch_flags.h: the flags of `darn batch`, `darn hook` and `darn report`. */
#pragma once

#include "cli/flags.h"

FlagSetter set_tests, set_trusted, add_show, set_out, set_csv, set_html, set_commits, set_as, set_shard, set_slurm,
    set_shards, set_on, set_block, set_format;

/* The flags that were given, but for `left_out`, which ends with NULL, as words that mean the same in any folder. */
Strings batch_flags_words(Arena *arena, const Options *options, const char *const *left_out);
