/* proc.h: run one child to its end or its deadline. Its process group is killed before we return. */
#pragma once

#include "base/error.h"

typedef enum { PROC_EXITED, PROC_SIGNALED, PROC_TIMED_OUT } ProcEnd;
typedef struct {
    ProcEnd end;
    int code;   /* the exit status, or the signal */
    Str output; /* its stdout */
    Str errors; /* the start of its stderr, if that was to be kept; otherwise stderr is ours */
} ProcResult;

/* False only if the child could not be started: a crash or a hang is a result. `argv` ends with NULL. */
bool proc_run(Arena *arena, const char *const *argv, int timeout_ms, ProcResult *out, Error *err);
/* The same, with `input` on its stdin, which it need not read. */
bool proc_feed(Arena *arena, const char *const *argv, Str input, int timeout_ms, ProcResult *out, Error *err);

typedef struct {
    const char *const *argv;
    const char *const *env; /* NULL for our own */
    const char *folder;     /* the same */
    Str input;
    int timeout_ms;
    size_t most_output_bytes; /* 0 for a megabyte; the rest is dropped */
    bool keeps_errors;
} ProcCommand;
/* The same again. An interrupt that darn has caught counts as the deadline. */
bool proc_execute(Arena *arena, const ProcCommand *command, ProcResult *out, Error *err);

/* Gives every signal its default action and unblocks it, for a child that is about to exec. */
void proc_reset_signals(void);
