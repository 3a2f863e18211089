/* steady.h: telling the tests that can be trusted from those that are flaky or that depend on their order. */
#pragma once

#include "suite/suite.h"

/* Runs the failing tests again, and all of them if that is cheap. Then it lists those that fail for sure. */
bool steady_sort_out(Suite *suite, Error *err);

/* A job's `tests` showed a test to be broken. Runs them unpatched, and says whether that test is to blame itself. */
bool steady_recheck(Suite *suite, const Indexes *tests, size_t test, bool *is_to_blame, Error *err);

/* Whether all the tests together take so little time that none need be left out. */
bool steady_is_small(const Survey *survey);
