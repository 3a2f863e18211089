/* session.h: serving one crash, from the runtime's message to the records in the store.
 * Call session_open and session_search; if the program is then still waiting, either hold it (see hold.h) or call
 * session_decline; and last session_close. */
#pragma once

#include "live/limits.h"
#include "live/paused.h"
#include "model/model.h"
#include "repair/backdrop.h"

typedef struct {
    Arena *arena;
    Crash crash;
    Settings settings;
    Paused paused;
    Store *store; /* NULL if it cannot be used, and then `store_failure` says why */
    Error store_failure;
    Limits limits;
    ModelWatch model_watch; /* for the caller to set */
    Model *model;           /* or NULL */
    Patch run_edits;        /* see events_edits */
    int64_t deadline;       /* of the search */
    int turn;               /* see sharing.h */

    bool is_waiting;    /* the program has not had its answer */
    bool is_repeat;     /* it had no search, and ended as the crash of `records` did before */
    Trials suggestions; /* the best few that differ in behaviour */
    /* One heal; or the suggestions, best first; or one decline. None for an error that is to be left alone. */
    Records records;
    Backdrop backdrop;
    Strings notes; /* what was passed over, and what could not be kept */
} Session;

/* Reads a `crash` message. On failure the program has been told to go its way. `out` must not be moved. */
bool session_open(Arena *arena, int channel, json_t *message, Session *out, Error *err);
/* Heals or declines, unless the run wants a person to be asked and there is something that one could do. */
void session_search(Session *session, const Parts *parts);
/* Lets the program crash, and keeps the records that the search has left. */
void session_decline(Session *session);
void session_close(const Session *session);

int64_t session_budget_ms(const Session *session);
bool session_is_healed(const Session *session);

/* For hold.c: the steps from which it makes its own endings. */
void session_note(Session *session, const char *text);
Record session_record(const Session *session, Outcome outcome, const Trial *trial);
/* Makes `record` the session's only one, keeps it, and counts it against the run's limits. */
void session_end_with(Session *session, Record record);
/* The same for a patch that has been committed. */
void session_end_healed(Session *session, Record record);
