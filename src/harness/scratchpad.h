/* scratchpad.h: a sandboxed copy of the project for a model's commands, with `darn trace` in it. It has no network. */
#pragma once

#include "harness/lane.h"

/* Zeroed until it is opened. It must not be moved. */
typedef struct {
    Arena *arena;
    TestPlan plan;
    Workspace workspace;
    Lane *lane;
    const char *engine;
    Confined debugger;
    int to_debugger;
} Scratchpad;

/* `plan` is NULL where there are no tests. Close it even if this fails. */
bool scratchpad_open(Arena *arena, const Project *project, const TestPlan *plan, const Language *language,
                     Scratchpad *out, Error *err);
void scratchpad_close(Scratchpad *pad);

typedef struct {
    const char *const *command;
    Str input;
    int64_t limit_ms;
    size_t most_bytes; /* of each answer */
} Debuggee;

/* Each gives the debugger's answer as text. The first ends any session before it. */
bool scratchpad_trace(Scratchpad *pad, const Debuggee *debuggee, const char **answer, Error *err);
bool scratchpad_ask(Scratchpad *pad, Str command, int64_t deadline, const char **answer, Error *err);
