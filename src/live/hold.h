/* hold.h: a program that waits at its crash for a person, and what the person can do with it.
 * The hold is over when the session is no longer waiting. */
#pragma once

#include "live/edits.h"
#include "live/session.h"

typedef struct {
    Session *session;
    Record record;
    Records choices;
    HeldFiles files;
    int listener;
} Hold;

enum { CHOICE_EDIT = 0 };

typedef struct {
    long choice;          /* from 1, or CHOICE_EDIT */
    bool accepts_changes; /* go on even if the patch is found to change what worked */
} Wish;

typedef enum { ANSWER_RESUMED, ANSWER_REFUSED, ANSWER_UNACCEPTED } AnswerKind;
typedef struct {
    AnswerKind kind;
    const char *reason; /* NULL if the program went on */
    Record checked;     /* the patch and its evidence; it has no patch if there was none to check */
} HoldAnswer;

/* On failure the session is still waiting, to be declined. */
bool hold_begin(Session *session, Hold *out, Error *err);
/* Checks a choice or the source as edited, and lets the program go on with it if it may. */
HoldAnswer hold_try(Hold *hold, Wish wish);
void hold_let_crash(Hold *hold, const char *reason);
/* For a program that is gone, or that has stopped waiting. */
void hold_lose(Hold *hold, const char *reason);
/* Lets go of the door and the store, which could not be written to disk with the engine; and takes them up again. */
void hold_sleep(Hold *hold);
bool hold_wake(Hold *hold, Error *err);
/* Takes the door away. Call it when the hold is over. */
void hold_close(const Hold *hold);
