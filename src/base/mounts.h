/* mounts.h: mounts that only this process and its children see, and that go when they end. It needs no privilege. */
#pragma once

#include "base/error.h"

/* For a process with one thread. The user stays who they are. `others` are more CLONE_NEW* flags. False leaves errno
 * set, and `stage` saying what failed. */
bool mounts_unshare(int others, const char **stage);

/* The rest come after that. This one puts an empty file system, of a fixed size, in a folder's place. */
bool mounts_add_disk(const char *folder, size_t mib, size_t files, Error *err);
bool mounts_bind(const char *source, const char *target, Error *err);
