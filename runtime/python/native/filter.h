/* filter.h: the seccomp allow-list. Whatever it does not name raises SIGSYS.
 * It is written by hand because the runtime may load nothing but libc into the user's process. */
#pragma once

#include <stdbool.h>

bool filter_install(void);
/* For a replay of `darn trace`: it may read files and have threads, and any other call just fails. */
bool filter_install_for_replay(void);
