/* overview.h: how the traced program ended, and what its recording lacks. */
#pragma once

#include "trace/tracing.h"

/* A new reference. */
json_t *overview_of_run(const Inquiry *inquiry, const char *command);
