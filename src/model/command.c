/* A model behind a program of the user's: the prompt on its stdin, and the reply on its stdout. */
#include "base/clock.h"
#include "base/keys.h"
#include "base/parallel.h"
#include "base/proc.h"
#include "base/text.h"
#include "model/wire.h"

enum { SHELL_CANNOT_EXECUTE = 126, SHELL_CANNOT_FIND = 127 };

typedef struct {
    const ProcCommand *command;
    Arena arena;
    bool has_run;
    ProcResult result;
    Error err;
    int64_t ms;
} Call;

static void run(void *shared, size_t index) {
    Call *call = (Call *)shared + index;
    int64_t start_ms = clock_now_ms();
    call->has_run = proc_execute(&call->arena, call->command, &call->result, &call->err);
    call->ms = clock_now_ms() - start_ms;
}

static Reply reply_of(Arena *arena, const Call *call) {
    const ProcResult *result = &call->result;
    if (!call->has_run)
        return (Reply){.kind = REPLY_REFUSED, .trouble = str_format(arena, "%s", call->err.text)};
    Reply reply = {.kind = REPLY_USELESS, .unread_bytes = result->output.len};
    if (result->end == PROC_TIMED_OUT)
        reply.kind = REPLY_LATE;
    else if (result->end == PROC_SIGNALED)
        reply.trouble = str_format(arena, "the command is killed by signal %d", result->code);
    else if (result->code == SHELL_CANNOT_EXECUTE || result->code == SHELL_CANNOT_FIND)
        reply = (Reply){.kind = REPLY_REFUSED, .trouble = "the command is not found, or cannot be executed"};
    else if (result->code)
        reply.trouble = str_format(arena, "the command exits with %d", result->code);
    else if (result->output.len >= MOST_REPLY_BYTES)
        reply.trouble = "a reply ran to megabytes";
    else if (str_trim(result->output).len == 0)
        reply.trouble = "a reply was empty";
    else
        reply = (Reply){.kind = REPLY_WHOLE, .text = text_valid(arena, result->output)};
    return reply;
}

void command_ask(Arena *arena, const char *command, const char *folder, const Request *request, int64_t deadline,
                 Reply *out, size_t count) {
    ProcCommand shell = {.argv = (const char *const[]){"/bin/sh", "-c", command, NULL},
                         .env = keys_environment(arena),
                         .folder = folder,
                         .input = str_from(request->prompt),
                         .timeout_ms = clock_left_ms(deadline),
                         .most_output_bytes = MOST_REPLY_BYTES};
    Call *calls = ARENA_NEW(arena, Call, count);
    for (size_t i = 0; i < count; i++)
        calls[i].command = &shell;
    parallel_run(count, run, calls);
    for (size_t i = 0; i < count; i++) {
        out[i] = reply_of(arena, &calls[i]);
        out[i].ms = calls[i].ms;
        arena_release(&calls[i].arena);
    }
}
