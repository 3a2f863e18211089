#include "harness/scratchpad.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MOST_ANSWER_BYTES = 1 << 20, MOST_CALLS = 5000000, OVERVIEW_MS = 10000 };
static const int64_t MEMORY_BYTES = (int64_t)4 << 30;

bool scratchpad_open(Arena *arena, const Project *project, const TestPlan *plan, const Language *language,
                     Scratchpad *out, Error *err) {
    *out = (Scratchpad){.arena = arena, .engine = path_of_self(arena, err)};
    if (!out->engine)
        return false;
    out->plan = plan ? *plan : (TestPlan){.project = project, .folder = ".", .command = shell_command(arena, "")};
    if (!workspace_open(arena, &out->plan, false, MEMORY_BYTES, &out->workspace, err))
        return false;
    LIST_PUSH(arena, &out->workspace.sandbox.mentions, path_folder(arena, out->engine));
    return lane_open(arena, &out->workspace, language, &out->lane, err);
}

static void end_debugger(Scratchpad *pad) {
    if (!pad->debugger.keeper)
        return;
    close(pad->to_debugger);
    sandbox_finish(&pad->debugger, 0);
    pad->debugger = (Confined){0};
}

void scratchpad_close(Scratchpad *pad) {
    end_debugger(pad);
    lane_close(pad->lane);
    if (pad->workspace.scratch.path)
        workspace_close(&pad->workspace);
    *pad = (Scratchpad){0};
}

/* An answer ends with an empty line, or with the debugger. */
static bool hear_answer(Scratchpad *pad, int64_t deadline, const char **answer, Error *err) {
    Buf heard = {.arena = pad->arena};
    struct pollfd watched[] = {{.fd = pad->to_debugger, .events = POLLIN},
                               {.fd = interrupt_descriptor(), .events = POLLIN}};
    ssize_t got = 1;
    while (got > 0 && !str_ends(buf_str(&heard), "\n\n") && heard.len < MOST_ANSWER_BYTES) {
        char chunk[4096];
        bool is_ready =
            TEMP_FAILURE_RETRY(poll(watched, COUNT(watched), clock_left_ms(deadline))) > 0 && watched[0].revents;
        got = is_ready ? read(pad->to_debugger, chunk, sizeof chunk) : -1;
        buf_add(&heard, (Str){chunk, (size_t)MAX(got, 0)});
    }
    *answer = text_valid(pad->arena, str_trim(buf_str(&heard)));
    if (got > 0)
        return true;
    end_debugger(pad);
    return error_set(
        err, "%s", got == 0 && heard.len ? *answer : "the debugger did not answer in time, and its session has ended");
}

bool scratchpad_trace(Scratchpad *pad, const Debuggee *debuggee, const char **answer, Error *err) {
    Arena *arena = pad->arena;
    end_debugger(pad);
    if (pad->lane->sandbox.kind != SANDBOX_NAMESPACES)
        return error_set(err, "the debugger needs a sandbox of namespaces, which this machine forbids");
    if (!folder_put_file(arena, pad->lane->sandbox.post, "input", debuggee->input, err))
        return false;
    const char *first[] = {pad->engine,
                           "trace",
                           "--json=0",
                           str_format(arena, "--stdin=%s/input", pad->lane->sandbox.post),
                           str_format(arena, "--timeout=%" PRId64 "ms", debuggee->limit_ms),
                           str_format(arena, "--max-bytes=%zu", debuggee->most_bytes),
                           str_format(arena, "--max-calls=%d", MOST_CALLS),
                           "--"};
    Strings words = {0};
    for (size_t i = 0; i < COUNT(first); i++)
        LIST_PUSH(arena, &words, first[i]);
    for (const char *const *word = debuggee->command; *word; word++)
        LIST_PUSH(arena, &words, *word);
    LIST_PUSH(arena, &words, NULL);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_errno(err, errno, "cannot make a socket");
    SandboxCommand descriptors = {.input = ends[1], .output = ends[1], .errors = ends[1], .channel = -1};
    bool is_started = lane_start(pad->lane, &(Execution){.argv = words.items}, descriptors, &pad->debugger, err);
    close(ends[1]);
    pad->to_debugger = ends[0];
    if (!is_started)
        close(ends[0]);
    return is_started && hear_answer(pad, clock_now_ms() + debuggee->limit_ms + OVERVIEW_MS, answer, err);
}

bool scratchpad_ask(Scratchpad *pad, Str command, int64_t deadline, const char **answer, Error *err) {
    Str line = str_from(str_format(pad->arena, "%s\n", text_printable(pad->arena, command)));
    if (!pad->debugger.keeper)
        return error_set(err, "the debugger has no session");
    if (send(pad->to_debugger, line.data, line.len, MSG_NOSIGNAL | MSG_DONTWAIT) != (ssize_t)line.len) {
        end_debugger(pad);
        return error_set(err, "the debugger's session has ended");
    }
    return hear_answer(pad, deadline, answer, err);
}
