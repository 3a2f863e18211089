/* snapshot.h: parked copies of the program, from which its replays are forked. One ends when the engine hangs up. */
#pragma once

#include <stdbool.h>

void snapshot_name_engine(const char *socket_name);
/* Asks the engine for the recording, which only one process gets, and starts the journal. */
bool snapshot_claim(void);
/* It returns once in the program, and again in each replay. */
void snapshot_take(void);
