/* registry.h: the concrete parts. No other file names them. */
#pragma once

#include "parts/parts.h"

const Parts *registry_parts(void);

/* The generator of --candidate, which runs whatever --generators says. */
const char *registry_given_generator(void);
/* The one whose programs can be repaired as they run. */
const Language *registry_live_language(void);
