/* capture.h: running a program once under the recorder, and keeping the snapshots that it leaves. */
#pragma once

#include "parts/language.h"
#include "probe/recording.h"

typedef struct {
    const Project *project;
    const Language *language;
    const char *runtimes;
    const char *const *command;
    int input;           /* the program's stdin */
    bool shows_output;   /* else the end of it is kept */
    int64_t timeout_ms;  /* 0 for none */
    uint32_t most_calls; /* with the resumptions of generators */
} CapturePlan;

typedef struct {
    int connection; /* -1 once it is lost */
    uint32_t time;
    int64_t taken_ms; /* from the program's start */
} Snapshot;

typedef struct {
    Recording *recording;
    size_t recording_bytes;
    LIST(Snapshot) snapshots; /* the earliest first */
    int wait_status;
    bool was_stopped; /* at the time limit, or by an interrupt */
    int64_t elapsed_ms;
    const char *output;
    size_t output_bytes;
    const char *waiting_in; /* the function of the C library that it was stopped in; or NULL */
} Capture;

/* False if the program could not be run, or ran no code of the project's. Close it either way. */
bool capture_run(Arena *arena, const CapturePlan *plan, Capture *out, Error *err);
/* The snapshots end with it. */
void capture_close(Capture *capture);
