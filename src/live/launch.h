/* launch.h: preparing this process to become the user's program. */
#pragma once

#include "live/settings.h"

typedef struct {
    const char *engine;   /* this executable */
    const char *runtimes; /* the folder of runtimes that goes with it */
} Installation;

bool launch_find_installation(Arena *arena, Installation *out, Error *err);

/* Reads a --candidate, named as from `folder`, checks that it applies, and adds it to the settings. */
bool launch_add_candidate(Arena *arena, Settings *settings, const char *folder, const char *name, Error *err);

/* Why the command cannot be protected, or NULL. */
const char *launch_obstacle(Arena *arena, const Languages *languages, const Project *project,
                            const char *const *command);

/* Sets the environment so that programs started from now on are protected. */
bool launch_attach(Arena *arena, const Languages *languages, const char *runtimes, const Settings *settings,
                   Error *err);
