/* sandbox.h: cutting a fork off from the world.
 * Shared memory and open files become private copies, and a seccomp filter traps every system call that
 * could reach further. A trapped call is played out on the copies, or refused and counted. */
#pragma once

#include <Python.h>
#include <stdbool.h>

/* Exit statuses of a fork; the Python side has the same values. */
enum { SANDBOX_UNAVAILABLE = 96, SANDBOX_STOPPED = 97 };

extern PyMethodDef sandbox_methods[];

/* Call in a new child, also in the child of one. `channel` alone stays connected. The process is killed
 * after `lifetime_ms`, and exits at once if it cannot be confined. */
void sandbox_enter(int channel, int lifetime_ms);

bool sandbox_is_entered(void);
