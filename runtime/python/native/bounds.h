/* bounds.h: a fork's own memory, and its limits. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/resource.h>

/* Makes each shared mapping private or read-only, but for the one at `spared`. Adds up the address space in use. */
bool bounds_privatise_maps(const void *spared, size_t *in_use);
void bounds_lower_limit(int resource, rlim_t most);
bool bounds_die_after(int milliseconds);
