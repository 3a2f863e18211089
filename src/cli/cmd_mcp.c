#include "base/interrupt.h"
#include "cli/command.h"
#include "live/launch.h"
#include "mcp/server.h"
#include "report/page.h"

static Status run(Arena *arena, Options *options) {
    Installation installation;
    Error err;
    if (!launch_find_installation(arena, &installation, &err)) {
        page_print_error(&err, NULL);
        return STATUS_ERROR;
    }
    mcp_serve(arena, installation.engine, (size_t)options->trace.most_bytes);
    interrupt_pass_on();
    return STATUS_FOUND;
}

const Command cmd_mcp = {
    .name = "mcp",
    .usage = "",
    .summary = "serve tracing, locating and repair to a coding agent, on stdio",
    .flags = FLAGS_MCP,
    .operands = TAKES_NOTHING,
    .failure = STATUS_ERROR,
    .run = run,
};
