/* train_flags.h: the flags of `darn train`, for the table in flags.c. */
#pragma once

#include "cli/flags.h"

FlagSetter set_language, set_rate, set_no_adversarial;
