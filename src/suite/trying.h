/* trying.h: trying a group of patches at one station. */
#pragma once

#include "suite/suite.h"

typedef struct {
    const Candidate *candidate;
    const bool *reach; /* see reach.h */
    Verdict *verdict;
    bool was_run;
    /* If all that it lacks is a test that has not been checked for flakiness: that test, plus 1. */
    size_t doubted;
} Attempt;

/* Fills in the verdicts, whose texts are all constants. It changes nothing in the suite. */
bool trying_run(const Suite *suite, Station *station, Attempt *const *attempts, size_t count, Error *err);

/* The tests that a patch must pass, in their order. */
Indexes trying_tests(const Suite *suite, Arena *arena, const Attempt *attempt);
