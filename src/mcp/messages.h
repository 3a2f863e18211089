/* messages.h: JSON-RPC as the Model Context Protocol has it, in its stateless form and with the older handshake. A
 * request that names a version in its `_meta` is of the first kind. Each result is a new reference. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

enum { RPC_PARSE_ERROR = -32700, RPC_INVALID_REQUEST = -32600 };

/* `request` may be NULL. */
json_t *mcp_error(const json_t *request, int code, const char *message);
json_t *mcp_tool_result(const json_t *request, const char *text, bool is_error);

/* The response to anything but a sound call of a tool, which sets `calls_tool`. NULL if none is due. */
json_t *mcp_respond(const json_t *message, bool *calls_tool);
/* The id of the request that it cancels, borrowed; or NULL. */
json_t *mcp_cancelled_id(const json_t *message);
