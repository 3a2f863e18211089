/* parallel.h: doing one thing on several threads. */
#pragma once

#include <stddef.h>

/* The cores that this process may use. */
size_t parallel_cores(void);

/* Calls `work` with each index below `count`, all at once, and waits for them. An Arena is not for sharing. */
void parallel_run(size_t count, void (*work)(void *shared, size_t index), void *shared);
