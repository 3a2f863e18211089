/* orphan.h: a copy of this process that is not its child, so that the program has no child to see. */
#pragma once

#include <sys/types.h>

/* As fork. Signals must be blocked. */
pid_t orphan_fork(void);
