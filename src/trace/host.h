/* host.h: a session that outlives the command that started it. It listens in the user's private folder, under a name
 * made of the machine, the project's root and the session's own name. */
#pragma once

#include "trace/session.h"

typedef struct {
    const char *folder, *name;
    const char *session_name;
} SessionAddress;

bool host_address(Arena *arena, const char *root, const char *session_name, SessionAddress *out, Error *err);
/* Serves it from a new process, until `stop` or until it has been idle. This one should then just close it. An earlier
 * session at the address is stopped. */
bool host_detach(Arena *arena, const SessionAddress *address, TraceSession *session, int64_t idle_ms, Error *err);
/* As trace_answer. */
json_t *host_ask(Arena *arena, const SessionAddress *address, Str line, size_t most_bytes);
