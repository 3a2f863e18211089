/* server.h: the MCP server, on stdin and stdout. Tools are called one at a time, in the order asked; other requests are
 * answered at once. It serves until its input ends or it is interrupted, and then stops the sessions that it opened. */
#pragma once

#include "base/arena.h"

void mcp_serve(Arena *arena, const char *engine, size_t most_bytes);
