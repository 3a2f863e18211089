/* guard.h: the project's tests, of which those that pass must go on passing. Some may fail already. */
#pragma once

#include "harness/plain.h"
#include "suite/suite.h"

/* It must stay where it is once opened. A zeroed one may be closed. */
typedef struct {
    Arena *arena;
    SuiteSettings settings;
    const Language *language;
    Workspace workspace;
    Cases cases;
    TestRun before;
    size_t passing; /* of the tests that are known by name */
    Map objections; /* by patch */
} Guard;

/* Runs the tests on the code as it is. False if that shows none that passes. With no command, it guards only the build.
 */
bool guard_open(Arena *arena, const SuiteSettings *settings, const Language *language, Guard *out, Error *err);
void guard_close(Guard *guard);

/* `objection` is NULL for a patch that breaks nothing. */
bool guard_check(Guard *guard, const Patch *patch, const char **objection, Error *err);
/* What that shows, for a person. */
const char *guard_phrase(const Guard *guard);
