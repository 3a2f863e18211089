/* criu.h: running CRIU, which writes a tree of processes to a folder and brings it back. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

typedef struct {
    const char *program;
    bool is_ready;
    const char *detail; /* its version, or why it cannot be used */
} Criu;

Criu criu_find(Arena *arena);

/* The processes are killed if it succeeds, and go on if it does not. */
bool criu_dump(Arena *arena, const Criu *criu, pid_t root, const char *folder, Error *err);
/* The root becomes a child of this process. Each of `inherited` is a value for CRIU's --inherit-fd. */
bool criu_restore(Arena *arena, const Criu *criu, const char *folder, const Strings *inherited, pid_t *root,
                  Error *err);
bool criu_has_dumped(Arena *arena, const char *folder);
