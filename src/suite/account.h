/* account.h: how a patch failed, in the words of the user's own commands. */
#pragma once

#include "suite/suite.h"

const char *account_of(Suite *suite, Arena *arena, const Trial *trial);
