/* tools.h: the tools that the MCP server offers. A call of one is a command line of darn's own. */
#pragma once

#include "base/error.h"

#include <jansson.h>

typedef struct {
    const char *name, *folder;
} OpenSession;

typedef struct {
    Arena *arena;
    const char *engine;
    size_t most_bytes;
    LIST(OpenSession) sessions; /* the latest last */
} Toolbox;

typedef struct {
    Strings words; /* followed by a NULL that is not counted */
    const char *folder;
    Str input;
    const char *opens_session; /* or NULL */
} ToolCall;

/* A new array. */
json_t *tools_list(void);
bool tools_have(const char *name);
/* False if the arguments do not fit. */
bool tools_prepare(Toolbox *toolbox, const char *name, json_t *arguments, ToolCall *out, Error *err);
ToolCall tools_stop_session(const Toolbox *toolbox, const OpenSession *session);
