/* sandbox.h: running a command that may only write to folders of ours. A keeper process watches each command, and
 * ends all that it started when it ends, when it passes a limit, at an interrupt, and when darn dies. */
#pragma once

#include "base/error.h"
#include "base/seclusion.h"

#include <stdint.h>
#include <sys/types.h>

typedef enum {
    SANDBOX_NAMESPACES, /* the copy is mounted at the project's own path */
    SANDBOX_LANDLOCK,   /* it is used where it lies */
} SandboxKind;

/* Every path is absolute and resolved. */
typedef struct {
    SandboxKind kind;
    const char *root, *copy; /* the project, and the copy that stands in for it */
    Strings lent;            /* parts of the project, by name from the root, that are shown read-only and not copied */
    Strings mentions;        /* texts that may name files under /tmp or /run, which then stay visible */
    const char *temporary;   /* stands in for /tmp */
    const char *post;        /* writable, at its own path */
    const Seclusion *seclusion; /* for code that is not trusted, which needs namespaces; otherwise NULL */
    bool has_network;
    int64_t memory_bytes; /* for all of a command's processes together */
} Sandbox;

enum { SANDBOX_CHANNEL_FD = 100, SANDBOX_MOST_PROCESSES = 512 };

typedef struct {
    const char *const *argv, *const *env; /* each ends with NULL */
    const char *folder;
    int input, output, errors, channel; /* -1 for none; the last becomes SANDBOX_CHANNEL_FD */
} SandboxCommand;

typedef enum {
    ENDED_BY_EXIT,
    ENDED_BY_SIGNAL,
    ENDED_UNSTARTED,
    ENDED_BY_TIME,
    ENDED_BY_MEMORY,
    ENDED_BY_PROCESSES,
    ENDED_BY_OUTPUT, /* for whoever reads it to say */
} EndingKind;

typedef struct {
    EndingKind kind;
    int code;        /* the exit status, the signal, or why it was not started, as an errno value */
    char stage[200]; /* what failed, if it was not started */
} Ending;

/* Zeroed when nothing runs. */
typedef struct {
    pid_t keeper;
    int line; /* readable once the command has ended */
} Confined;

/* The best kind that works on this machine. `why_not` says what kept namespaces from working, if anything did. */
bool sandbox_choose(Sandbox *sandbox, Error *why_not, Error *err);

bool sandbox_start(const Sandbox *sandbox, const SandboxCommand *command, Confined *out, Error *err);
/* Waits until the deadline at most. None of the command's processes is left afterwards. */
Ending sandbox_finish(Confined *confined, int64_t deadline);
