/* events.h: what has happened in each run, one event a crash. It is how the processes of a run share its limits. */
#pragma once

#include "store/store.h"

typedef struct {
    int64_t id; /* 0 until it is stored */
    const char *run;
    long pid;
    const char *site;  /* what failed; it outlasts a patch that moves the lines */
    const char *route; /* the site, and the lines by which it was reached */
    bool is_shared;    /* it was healed with another process's patch */
} Event;

/* What came before an event in its run. */
typedef struct {
    long heals;             /* in all processes, but for those that were shared */
    long repeats;           /* heals of the same site in the same process */
    long declines;          /* of the same route, in all processes */
    int64_t decline_record; /* of the last of those */
} History;

bool events_history(Store *store, const Event *event, History *out, Error *err);
/* Stores the event as a heal, unless the run has had `most`; then its id stays 0. Two processes cannot both have
 * the last. */
bool events_claim_heal(Store *store, Event *event, long most, Error *err);
/* Stores how the event ended. */
bool events_settle(Store *store, Event *event, const Record *record, Error *err);

typedef struct {
    int64_t record; /* it may have been forgotten since */
    long times;
} Heal;
typedef LIST(Heal) Heals;

/* The heals of one process, or of all if `pid` is 0, oldest first. */
bool events_heals(Store *store, const char *run, long pid, Heals *out, Error *err);

/* The records with which the event's site was healed in its run, newest first. */
bool events_heals_of_site(Store *store, const Event *event, RecordIds *out, Error *err);

/* Keeps what a person changed on disk for the heal `record`, for the run's other processes. */
bool events_add_edit(Store *store, const char *run, int64_t record, const Patch *on_disk, Error *err);
/* Each such change, oldest first; so a file may have several parts. None if the store is not private. */
bool events_edits(Store *store, const char *run, Patch *out, Error *err);
