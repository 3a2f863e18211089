/* recorder.h: the calls of a program under `darn trace`. The real program writes each run into the recording, and a
 * replay checks its own against them.
 * Both must allocate the same Python objects in the same order, or addresses would differ, and with them the order of
 * sets. So a replay is steered from C, and Python code of darn's runs only in throwaway forks. */
#pragma once

#include "../journal/journal.h"
#include "../native/internals.h"

typedef enum {
    RECORDER_WAITING, /* no code of the project's has run yet */
    RECORDER_RECORDING,
    RECORDER_REPLAYING,
    RECORDER_SUPPOSING, /* a fork goes on after a statement of the user's */
    RECORDER_FORKED,    /* the program's own child */
    RECORDER_OFF,
} RecorderState;

extern RecorderState recorder_state;
extern Recording *recording;
extern uint32_t recorder_time;

typedef struct {
    uint32_t number; /* 0 if it is not the project's */
    bool is_resumable;
} KnownCode;

/* The events of the interpreter, for the project's code. `frame` tells apart the frames of resumable code. `value` may
 * be NULL. */
void recorder_enter(KnownCode code, const void *frame, bool may_resume);
void recorder_leave(KnownCode code, const void *frame, RunEnd end, PyObject *value);
void recorder_stop(void);

/* In this thread; 0 for none. */
uint32_t recorder_current_run(void);
uint32_t recorder_frame_of(uint32_t run);

/* codes.c. The first code of the project's claims the recording for this process. */
KnownCode codes_know(PyObject *code);
/* Borrowed; NULL if this process has not come to it yet. */
PyObject *codes_object(uint32_t number);
