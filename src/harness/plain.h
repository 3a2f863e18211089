/* plain.h: the user's own commands, run as they are. It serves any language, slowly, and has the last word. */
#pragma once

#include "harness/results.h"

extern const Runner runner_plain;

/* Runs --build, if there is one. A failure of the build is a result. */
bool plain_build(Arena *arena, const Lane *lane, Strings variables, Executed *out, Error *err);

typedef struct {
    Executed executed;
    Reports reports; /* from the XML reports that it wrote, or else from its output */
} TestRun;
bool plain_test(Arena *arena, const Lane *lane, const Execution *execution, TestRun *out, Error *err);

/* Adds a test for each report, and then one for how the run ended, which is named `name`. */
void plain_add_tests(Arena *arena, const TestRun *run, const char *name, Survey *survey);
/* The result in `run` of each test that was added for `surveyed`. */
TestResult *plain_results(Arena *arena, const TestRun *run, const Reports *surveyed);
