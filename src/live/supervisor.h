/* supervisor.h: for --healed-status and checkpoints, `darn run` stays behind as the program's parent. Only a parent
 * sees every way in which a program of any language can end. */
#pragma once

#include "live/settings.h"

#include <sys/types.h>

typedef struct {
    bool is_program; /* this is the child, which is to exec; the rest is for the parent */
    int wait_status;
    bool was_healed;
} Supervised;

/* Forks, and returns in both processes: in the parent when the child has ended. Signals that other processes send to
 * the parent meanwhile are passed on, and the child is killed if the parent is. */
bool supervisor_run(const Settings *settings, Supervised *out, Error *err);
/* Waits in the same way for a child that is running already. */
void supervisor_adopt(pid_t program, Supervised *out);

/* Ends this process by the signal that ended the program, or else gives the status that it is to exit with. */
int supervisor_finish(const Settings *settings, const Supervised *supervised);

/* From an engine. This reaches the supervisor even where the store cannot be written. */
void supervisor_tell_heal(const Settings *settings);
