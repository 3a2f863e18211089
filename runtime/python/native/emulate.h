/* emulate.h: the handler that plays out the system calls that the filter traps. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    long refused;                                /* calls that could not be played out: what followed is no evidence */
    long effects;                                /* calls that would have changed something outside the process */
    long sleeps;                                 /* which take no time here */
    uint64_t output_digest;                      /* of every byte written, in order */
    long to_stdout, to_stderr, to_other_streams; /* bytes */
} Activity;

bool emulate_start(void);

/* Starts the counts again. With `stop_when_refused`, the process exits at the first refusal. */
void emulate_reset(bool stop_when_refused);

const Activity *emulate_activity(void);
