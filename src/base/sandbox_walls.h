/* sandbox_walls.h: the steps that confine a process, for sandbox.c alone. Each is false, with errno set and `stage`
 * naming what failed, and is meant for a child that has only one thread. */
#pragma once

#include "base/sandbox.h"

/* Children made from now on are in new namespaces. */
bool walls_unshare(const Sandbox *sandbox, Ending *failure);
/* For the first of those children: lays out its files and its network. */
bool walls_mount(Arena *arena, const Sandbox *sandbox, Ending *failure);
/* Where there are no namespaces. */
bool walls_landlock(const Sandbox *sandbox, Ending *failure);

/* Records errno, and is false. */
bool walls_fail(Ending *failure, const char *format, ...) PRINTF_LIKE(2);
