/* lane.h: a copy of the project, and commands that run on it in the sandbox. A lane is for one thread at a time. */
#pragma once

#include "harness/commands.h"
#include "harness/workspace.h"
#include "parts/language.h"

enum { LANE_MOST_OUTPUT_BYTES = 32 << 20 };

struct Lane {
    const Workspace *workspace;
    Sandbox sandbox;
    const char *folder;          /* that holds all of it */
    const char *root, *here;     /* the project and the user's folder, as a command sees them */
    const char *compiled_copies; /* see Language */
    Strings variables;           /* for every command */
};

/* It has the texts that are in force, with `project->patched`. */
bool lane_open(Arena *arena, Workspace *workspace, const Language *language, Lane **out, Error *err);
void lane_close(const Lane *lane);

/* Copies what a lane's commands have made of the project and of /tmp. Nothing may be running in a lane that is given
 * it. */
bool lane_keep(Arena *arena, const Lane *lane, const char **kept, Error *err);
bool lane_restore(const Lane *lane, const char *kept, Error *err);

bool lane_put(const Lane *lane, const char *file, Str text, Error *err);
/* A regular file of the lane's, up to the limit on output; empty if there is none. */
Str lane_read(Arena *arena, const char *path);
/* The file of `sources` that a command means by `name`, from any folder; NULL if none, or several. */
const char *lane_source_named(Arena *arena, const Lane *lane, const Strings *sources, Str name);

typedef struct {
    const char *const *argv;
    Strings variables;  /* NAME=VALUE, on top of darn's own environment */
    const char *folder; /* NULL for the user's */
    Str input;
    bool keeps_errors_apart;
    int64_t limit_ms;
} Execution;

typedef struct {
    Ending ending;
    Str output, errors;
    double ms;
} Executed;

/* False if the sandbox failed, or darn was interrupted. A command that cannot be found is a result. */
bool lane_execute(Arena *arena, const Lane *lane, const Execution *execution, Executed *out, Error *err);
/* For a command that stays. Of `execution` it takes the words, the variables and the folder. */
bool lane_start(const Lane *lane, const Execution *execution, SandboxCommand descriptors, Confined *out, Error *err);
