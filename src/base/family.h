/* family.h: the processes that descend from this one. It must be a subreaper, so that orphans stay among them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t processes;
    int64_t resident_bytes;
} FamilySize;

/* `proc` is an open /proc that knows this process by its own id. */
FamilySize family_measure(int proc);
/* Kills and reaps them all. */
void family_end(int proc);
