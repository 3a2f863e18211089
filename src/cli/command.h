/* command.h: the commands, a file each. */
#pragma once

#include "cli/flags.h"

typedef enum {
    STATUS_FOUND = 0,
    STATUS_NOT_FOUND = 1,
    STATUS_ERROR = 2,
    /* `darn run` leaves the low statuses to the program, as env(1) does. */
    STATUS_RUN_FAILED = 125,
    STATUS_CANNOT_EXECUTE = 126,
    STATUS_NO_SUCH_COMMAND = 127,
} Status;

/* Words may have flags among them, and one that begins with a single dash is not a flag. After `start`, they are a
 * command. */
typedef enum { TAKES_NOTHING, TAKES_ID, TAKES_PATHS, TAKES_COMMAND, TAKES_WORDS } Operands;

/* A word that says what a command is to do. */
typedef struct {
    const char *name, *usage, *summary;
} Action;
typedef LIST(Action) Actions;

typedef struct {
    const char *name;
    const char *usage;   /* its operands, for the help */
    const char *summary; /* NULL for a command that is not for people */
    unsigned flags;      /* a set of FlagGroup */
    Operands operands;
    Status failure; /* its status after a mistake in its arguments */
    /* The options have the project's root. A command prints its own errors. */
    Status (*run)(Arena *arena, Options *options);
    Actions (*actions)(Arena *arena); /* may be NULL */
} Command;

extern const Command cmd_run, cmd_resume, cmd_suspend, cmd_fix, cmd_locate, cmd_batch, cmd_hook, cmd_report, cmd_train,
    cmd_trace, cmd_mcp, cmd_log, cmd_show, cmd_apply, cmd_revert, cmd_forget, cmd_doctor, cmd_manual, cmd_completion,
    cmd_engine;
/* It ends with NULL. */
extern const Command *const all_commands[];
