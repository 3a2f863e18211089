/* confirm.h: the last word on a patch: the user's own commands, on a clean copy. */
#pragma once

#include "suite/suite.h"

typedef struct {
    const char *objection; /* NULL if all went well */
    bool has_timed_out;
} Confirmation;

typedef struct {
    bool is_strict;   /* a language that can look for undefined behaviour does so too, and objects to any that is new */
    int64_t limit_ms; /* for the command; 0 for the plan's `whole_ms` */
} Rigour;

bool suite_confirm(Suite *suite, const Patch *patch, Rigour rigour, Confirmation *out, Error *err);
/* What those commands print with a patch that fails; empty if they cannot be run. */
Str suite_glimpse(Suite *suite, Arena *arena, const Patch *patch, int64_t limit_ms);
