/* work.h: what the files of the agent share. */
#pragma once

#include "harness/scratchpad.h"
#include "model/consult.h"

/* It lasts from turn to turn. */
typedef struct {
    Arena *arena;
    const Task *task;
    long turns;
    Strings history; /* each turn's reply, with what came of it */

    /* The sources as it has edited them. */
    Project project;
    Shelf shelf;
    Strings edited;
    LIST(Place) seen; /* the first line of each part that it has read */
    Brief brief;      /* of its last turn */

    Scratchpad pad;
    Strings written; /* the files that it has put into the scratchpad */
} Agent;

/* drafts.c */
void drafts_reset(Agent *agent);
/* False, with a reason for the model, if the reply has no edit that fits. */
bool drafts_edit(Agent *agent, const char *reply, Error *err);
Patch drafts_patch(Agent *agent);

/* Each action gives what the model is told. */
/* reading.c */
const char *action_search(Agent *agent, Str operands);
const char *action_read(Agent *agent, Str operands);
/* running.c */
const char *action_shell(Agent *agent, Str operands);
const char *action_trace(Agent *agent, Str operands);
