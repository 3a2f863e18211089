/* A message to the MCP server, as far as the command line that a tool would run. */
#include "fuzz.h"
#include "mcp/messages.h"
#include "mcp/tools.h"

#include <string.h>

static void prepare_call(Arena *arena, const json_t *message) {
    const json_t *parameters = json_object_get(message, "params");
    Toolbox toolbox = {.arena = arena, .engine = "darn", .most_bytes = 1000};
    LIST_PUSH(arena, &toolbox.sessions, (OpenSession){"first", "."});
    ToolCall call;
    const char *name = json_string_value(json_object_get(parameters, "name"));
    if (tools_prepare(&toolbox, name, json_object_get(parameters, "arguments"), &call, &(Error){0}))
        require(strcmp(call.words.items[0], "darn") == 0 && !call.words.items[call.words.count], "a tool runs darn");
    json_t *result = mcp_tool_result(message, "done", false);
    require(json_equal(json_object_get(result, "id"), json_object_get(message, "id")), "a result has its call's id");
    json_decref(result);
}

void fuzz(Arena *arena, Str input) {
    json_t *message = json_loadb(input.data, input.len, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    if (!message)
        return;
    bool calls_tool = false;
    json_t *response = mcp_respond(message, &calls_tool);
    require(!response || !json_object_get(response, "result") != !json_object_get(response, "error"),
            "a response has a result or an error");
    bool is_request = json_object_get(message, "id") && json_object_get(message, "method");
    require(!is_request || response || calls_tool, "a request is answered");
    mcp_cancelled_id(message);
    if (calls_tool)
        prepare_call(arena, message);
    json_decref(response);
    json_decref(message);
}
