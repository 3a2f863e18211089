/* checkup.h: whether live repair works on this machine, and if not, why. */
#pragma once

#include "live/settings.h"

typedef struct {
    const char *name, *detail;
    bool ok;
} CheckResult;

typedef struct {
    const char *interpreter; /* as it names itself; NULL if it did not answer */
    LIST(CheckResult) checks;
} Checkup;

/* Runs the language's self-test with `interpreter`, or its usual one if that is empty. It sets this process's
 * environment as for a run, and makes no store. */
Checkup checkup_run(Arena *arena, const Language *language, const Settings *settings, const Strings *interpreter);
bool checkup_passed(const Checkup *checkup);
