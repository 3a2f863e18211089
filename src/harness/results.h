/* results.h: what a command says of its tests and of its build. */
#pragma once

#include "harness/lane.h"

typedef struct {
    Str name;
    TestStatus status;
} Reported;
typedef LIST(Reported) Reports;

/* One line of TAP, CTest, Unity, cmocka, GoogleTest or Automake, or one that begins with PASS or FAIL. */
bool results_read_line(Str line, Reported *out);
Reports results_read_output(Arena *arena, Str output);
/* Adds the cases of a report in JUnit's XML. False if the text is not one. */
bool results_read_junit(Arena *arena, Str xml, Reports *out);

/* What became of each of `wanted`: a crash if it was not reached. Tests that share a name are paired in order. */
TestStatus *results_statuses(Arena *arena, const Reports *reports, const Reports *wanted);
/* From 0 to 1: how far a run got, by the tests that passed and by the line of an assertion that ended it. */
double results_progress(const Reports *reports, Str output);

/* A line such as "FILE:LINE:COLUMN: error: MESSAGE". */
typedef struct {
    Str file, message;
    long line, column;
} CompilerError;
bool results_next_error(Str *output, CompilerError *out);
/* Those in the files that may be patched. */
Diagnostics results_diagnostics(Arena *arena, const Lane *lane, const Strings *sources, Str output);
