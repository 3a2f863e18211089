/* taking.h: the last checks of a patch for a paused program, and putting it in. Only a session uses this. */
#pragma once

#include "live/session.h"

/* The search's taker, and what it learns of the winner while the program is still at its crash. */
typedef struct {
    Session *session;
    int64_t withdrawn; /* a heal of this crash that the user has withdrawn, or 0 */
    bool is_shared;    /* another process of the run has gone on with the patch, so it is no new heal */
    RegressionTest test;
} Taking;

/* These take the trial, or set its `refusal`. False only if the program is gone. */
bool taking_offer(void *self, Arena *arena, Trial *trial, Error *err);
/* For a trial that has not been judged. */
bool taking_confirm(Taking *taking, Trial *trial, Error *err);

/* Takes the best trial that lacks only a way to go on in place, if a checkpoint gives it one, as the winner. */
bool taking_roll_back(Taking *taking, Findings *findings, Error *err);
