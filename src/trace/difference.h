/* difference.h: where two calls of one function part ways. */
#pragma once

#include "trace/tracing.h"

/* A new reference. */
json_t *difference_between(const Inquiry *inquiry, uint32_t first, uint32_t second);
