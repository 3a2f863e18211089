/* limits.h: how often a run may heal, and how often one crash may come back. The counts are kept in the store; without
 * one, nothing is limited. */
#pragma once

#include "live/settings.h"
#include "probe/message.h"
#include "store/events.h"

typedef struct {
    Arena *arena;
    const Settings *settings;
    Store *store; /* or NULL */
    Event event;
    History history;
} Limits;

Limits limits_open(Arena *arena, const Settings *settings, Store *store, const Crash *crash);
/* Looks again at what the other processes have done. */
void limits_refresh(Limits *limits);

/* Whether this crash has been searched for in vain as often as the run allows. */
bool limits_given_up(const Limits *limits);
/* Why the program may not go on by itself, whatever the patch; or NULL. */
const char *limits_objection(const Limits *limits);
/* The same for a patch that another process has gone on with. */
const char *limits_objection_to_repeat(const Limits *limits);
/* The first again, just before a commit. If there is no objection, the heal is counted. */
const char *limits_claim_heal(Limits *limits);
