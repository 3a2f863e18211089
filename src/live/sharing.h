/* sharing.h: the processes of a run that meet one crash take turns, so that one searches and the rest take its patch.
 */
#pragma once

#include "live/limits.h"

/* Waits until no other process of the run is searching for this crash. False if one still is at the deadline.
 * `*turn` is then a descriptor for sharing_end_turn, or -1. */
bool sharing_await_turn(const Limits *limits, int64_t deadline, int *turn);
void sharing_end_turn(int *turn);

/* The newest heal of this crash in the run that this process lacks, with its patch fitted to what this one is running.
 * Its id is 0 if there is none. */
Record sharing_find_heal(const Limits *limits);
