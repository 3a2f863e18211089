/* relevance.h: whether a program that fails does so because of the reported bug. */
#pragma once

#include "index/index.h"
#include "issue/attempt.h"

/* Why it shows nothing of the bug, or NULL. One that `is_test` was written by a model. */
const char *relevance_objection(const Index *index, const char *report, const ExampleRun *attempt, bool is_test);
/* Whether what fails is an assertion of its own. */
bool relevance_is_own_check(const Index *index, const ExampleRun *attempt);
