/* notify.h: --notify's command. It runs beside the engine, and nothing that it does can fail a run. */
#pragma once

#include "live/session.h"

/* Starts the command, if the run has one, to tell it of a record that is healed or held. */
void notify_start(const Session *session, const Record *record);
/* Gives the commands that were started a moment to end. One that needs longer goes on while the program does. */
void notify_settle(void);
