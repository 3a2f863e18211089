/* judging.h: what `darn batch` and `darn hook` share: from their options to the terms on which submissions are judged.
 */
#pragma once

#include "batch/errand.h"
#include "cli/command.h"

/* The options' operands are the command alone, and the terms keep the options. */
bool judging_terms(Arena *arena, Options *options, Terms *out, Error *err);
/* A hash of all that a result depends on, beside the submission. */
uint64_t judging_basis(Arena *arena, const Options *options, const Terms *terms);
