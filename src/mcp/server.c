#include "mcp/server.h"

#include "base/interrupt.h"
#include "base/text.h"
#include "mcp/messages.h"
#include "mcp/tool_run.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINE_BYTES = 16 << 20, TICK_MS = 2 };

typedef struct {
    Toolbox toolbox;
    Arena line_arena;
    Buf line;
    bool is_line_too_long, has_input;
    json_t *queue; /* calls of tools; the first may be running */
    ToolCall call; /* that one */
    ToolRun run;
    bool is_cancelled;
} Server;

static void send_message(json_t *message) {
    if (!message)
        return;
    json_dumpf(message, stdout, JSON_COMPACT);
    putchar('\n');
    fflush(stdout);
    json_decref(message);
}

static void cancel(Server *server, const json_t *id) {
    for (size_t i = json_array_size(server->queue); id && i-- > 0;) {
        if (!json_equal(json_object_get(json_array_get(server->queue, i), "id"), id))
            continue;
        if (i == 0 && server->run.pid) {
            server->is_cancelled = true;
            kill(server->run.pid, SIGTERM);
        } else {
            json_array_remove(server->queue, i);
        }
    }
}

static json_t *take_message(Server *server, json_t *message) {
    bool calls_tool = false;
    json_t *response = mcp_respond(message, &calls_tool);
    cancel(server, mcp_cancelled_id(message));
    if (calls_tool)
        json_array_append(server->queue, message);
    return response;
}

/* Only one version of the protocol had batches. A tool's result in one comes later, by itself. */
static json_t *take_batch(Server *server, const json_t *batch) {
    json_t *responses = json_array();
    for (size_t i = 0; i < json_array_size(batch); i++)
        json_array_append_new(responses, take_message(server, json_array_get(batch, i)));
    if (json_array_size(responses))
        return responses;
    json_decref(responses);
    return NULL;
}

static void take_line(Server *server) {
    Str line = str_trim(buf_str(&server->line));
    json_error_t syntax;
    json_t *message = json_loadb(line.data, line.len, JSON_DECODE_ANY | JSON_ALLOW_NUL, &syntax);
    if (server->is_line_too_long)
        send_message(mcp_error(NULL, RPC_INVALID_REQUEST, "the message is too long"));
    else if (message)
        send_message(json_array_size(message) ? take_batch(server, message) : take_message(server, message));
    else if (line.len)
        send_message(mcp_error(NULL, RPC_PARSE_ERROR,
                               str_format(&server->line_arena, "that is not JSON: %s",
                                          text_valid(&server->line_arena, str_from(syntax.text)))));
    json_decref(message);
    arena_release(&server->line_arena);
    server->line = (Buf){.arena = &server->line_arena};
    server->is_line_too_long = false;
}

static void read_input(Server *server) {
    char chunk[1 << 16];
    ssize_t got = read(STDIN_FILENO, chunk, sizeof chunk);
    server->has_input = got > 0;
    for (Str rest = {chunk, got > 0 ? (size_t)got : 0}; rest.len;) {
        bool ends_line = memchr(rest.data, '\n', rest.len);
        Str part = str_cut(&rest, '\n');
        server->is_line_too_long = server->is_line_too_long || server->line.len + part.len > MOST_LINE_BYTES;
        if (!server->is_line_too_long)
            buf_add(&server->line, part);
        if (ends_line)
            take_line(server);
    }
    if (!server->has_input)
        take_line(server);
}

static void answer_first(Server *server, const char *text, bool is_error) {
    if (!server->is_cancelled)
        send_message(mcp_tool_result(json_array_get(server->queue, 0), text, is_error));
    json_array_remove(server->queue, 0);
    server->is_cancelled = false;
}

static void start_first(Server *server) {
    Arena *arena = server->toolbox.arena;
    const json_t *parameters = json_object_get(json_array_get(server->queue, 0), "params");
    const char *name = json_string_value(json_object_get(parameters, "name"));
    Error err = {0};
    if (tools_prepare(&server->toolbox, name, json_object_get(parameters, "arguments"), &server->call, &err) &&
        tool_run_start(&server->call, &server->run, &err))
        return;
    const char *text = str_format(arena, "darn: %s%s%s", err.text, err.hint[0] ? "\n  hint: " : "", err.hint);
    answer_first(server, text_valid(arena, str_from(text)), true);
}

static void finish_first(Server *server, bool waits) {
    Arena scratch = {0};
    const char *session = server->call.opens_session;
    const char *text = NULL;
    bool has_failed = false;
    size_t most_bytes = server->toolbox.most_bytes;
    if (tool_run_finish(&scratch, &server->run, waits, most_bytes, &text, &has_failed)) {
        if (session && !has_failed) {
            LIST_PUSH(server->toolbox.arena, &server->toolbox.sessions, (OpenSession){session, server->call.folder});
            text = str_format(&scratch, "session: %s\n%s", session, text);
        }
        answer_first(server, text, has_failed);
    }
    arena_release(&scratch);
}

static void wind_up(Server *server) {
    if (server->run.pid) {
        cancel(server, json_object_get(json_array_get(server->queue, 0), "id"));
        finish_first(server, true);
    }
    for (size_t i = 0; i < server->toolbox.sessions.count; i++) {
        ToolCall stop = tools_stop_session(&server->toolbox, &server->toolbox.sessions.items[i]);
        const char *text;
        bool has_failed;
        Error ignored;
        if (tool_run_start(&stop, &server->run, &ignored))
            tool_run_finish(server->toolbox.arena, &server->run, true, SIZE_MAX, &text, &has_failed);
    }
    json_decref(server->queue);
    arena_release(&server->line_arena);
}

void mcp_serve(Arena *arena, const char *engine, size_t most_bytes) {
    Server server = {.toolbox = {.arena = arena, .engine = engine, .most_bytes = most_bytes},
                     .has_input = true,
                     .queue = json_array()};
    server.line = (Buf){.arena = &server.line_arena};
    (void)signal(SIGPIPE, SIG_IGN);
    interrupt_catch();
    while ((server.has_input || json_array_size(server.queue)) && !interrupt_is_pending() && !ferror(stdout)) {
        struct pollfd watched[] = {{.fd = server.has_input ? STDIN_FILENO : -1, .events = POLLIN},
                                   {.fd = interrupt_descriptor(), .events = POLLIN}};
        if (poll(watched, COUNT(watched), json_array_size(server.queue) ? TICK_MS : -1) > 0 && watched[0].revents)
            read_input(&server);
        if (server.run.pid)
            finish_first(&server, false);
        if (!server.run.pid && json_array_size(server.queue))
            start_first(&server);
    }
    wind_up(&server);
}
