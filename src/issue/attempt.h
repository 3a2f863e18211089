/* attempt.h: one example, run in the sandbox on the code as it is. */
#pragma once

#include "parts/example.h"
#include "suite/suite.h"

typedef struct {
    TestStatus status;
    const char *detail; /* how it fails; never NULL */
    bool is_broken;     /* it cannot be built or loaded */
    Evidence evidence;  /* with the lines that it ran, where its runner can tell */
} ExampleRun;

/* The settings under which an example is the only test. `usual` are those of the project's own tests. */
SuiteSettings attempt_settings(Arena *arena, const SuiteSettings *usual, const Example *example);

bool attempt_run(Arena *arena, const SuiteSettings *settings, const Languages *languages, ExampleRun *out, Error *err);
/* For one that does not fail: a runner tells only what a failure ran. */
bool attempt_cover(Arena *arena, const SuiteSettings *settings, const Languages *languages, ExampleRun *out,
                   Error *err);
