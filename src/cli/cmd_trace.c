/* darn trace: starting a session, giving one a command, or holding one at a prompt. */
#include "base/interrupt.h"
#include "base/path.h"
#include "cli/help.h"
#include "cli/registry.h"
#include "cli/terminal.h"
#include "live/launch.h"
#include "report/trace.h"
#include "trace/host.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { UNATTENDED_TIMEOUT_MS = 60000 };

static void add_debugger_commands(Arena *arena, Actions *all) {
    for (const TraceCommand *command = trace_commands; command->name; command++)
        LIST_PUSH(arena, all, (Action){command->name, command->usage, command->summary});
}

static Actions actions(Arena *arena) {
    Actions all = {0};
    LIST_PUSH(arena, &all,
              (Action){"--", "COMMAND...", "run a Python program once, and take these words at a prompt or on stdin"});
    LIST_PUSH(arena, &all, (Action){"start", "-- COMMAND...", "run it once, and open a session for the words below"});
    add_debugger_commands(arena, &all);
    return all;
}

static void print_commands(void) {
    Arena scratch = {0};
    Actions commands = {0};
    add_debugger_commands(&scratch, &commands);
    help_print_actions(&commands);
    arena_release(&scratch);
}

/* Releases the answer. */
static Status print_answer(const Options *options, json_t *answer, FILE *for_errors) {
    Arena scratch = {0};
    bool is_error = json_object_get(answer, "error");
    Status status = json_is_true(json_object_get(answer, "found")) ? STATUS_FOUND : STATUS_NOT_FOUND;
    FILE *stream = is_error && !options->json ? for_errors : stdout;
    fputs(report_trace(&scratch, answer, options->json, (size_t)options->trace.most_bytes).data, stream);
    fflush(stream);
    json_decref(answer);
    arena_release(&scratch);
    return is_error ? STATUS_ERROR : status;
}

static Status refuse(const Options *options, const Error *err) {
    return print_answer(options, trace_refusal(err), stderr);
}

static bool open_input(const Options *options, bool has_prompt, int *out, Error *err) {
    const char *path = options->trace.input;
    if (!path && has_prompt && !isatty(STDIN_FILENO))
        path = "/dev/null";
    *out = path ? open(path, O_RDONLY | O_CLOEXEC) : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    return *out >= 0 || error_errno(err, errno, "cannot open '%s' for the program", path ? path : "stdin");
}

static bool record(Arena *arena, const Options *options, const char *const *command, bool has_prompt,
                   TraceSession *session, Error *err) {
    const Language *language = registry_live_language();
    Installation installation;
    if (!command[0]) {
        error_record(err, 0, "there is no command to trace");
        return error_hint(err, "name it after --, as in: darn trace start -- python3 job.py");
    }
    const char *obstacle = language->live->obstacle(arena, &options->settings.project, command);
    if (obstacle)
        return error_set(err, "the program was not started: %s", obstacle);
    bool is_attended = terminal_is_attended();
    CapturePlan plan = {.project = &options->settings.project,
                        .language = language,
                        .command = command,
                        .shows_output = is_attended && !options->json,
                        .timeout_ms = options->trace.timeout_ms,
                        .most_calls = (uint32_t)options->trace.most_calls};
    if (!plan.timeout_ms && !is_attended)
        plan.timeout_ms = UNATTENDED_TIMEOUT_MS;
    if (!launch_find_installation(arena, &installation, err) || !open_input(options, has_prompt, &plan.input, err))
        return false;
    plan.runtimes = installation.runtimes;
    interrupt_catch();
    bool ok = trace_open(arena, &plan, session, err);
    interrupt_forget();
    close(plan.input);
    return ok;
}

static Status fail_to_record(const Options *options, const TraceSession *session, const Error *err) {
    const char *output = session->traced.capture.output;
    json_t *refusal = trace_refusal(err);
    if (output && output[0])
        json_object_set_new(refusal, "output", json_string(output));
    return print_answer(options, refusal, stderr);
}

static json_t *ask(const Options *options, TraceSession *session, const char *line) {
    return trace_answer(session, str_from(line), (size_t)options->trace.most_bytes);
}

static Status start(Arena *arena, const Options *options, const SessionAddress *address, TraceSession *session) {
    Error err = {0};
    if (!record(arena, options, options->operands.items + 1, false, session, &err))
        return fail_to_record(options, session, &err);
    json_t *overview = ask(options, session, "overview");
    if (host_detach(arena, address, session, options->trace.idle_ms, &err))
        return print_answer(options, overview, stderr);
    json_decref(overview);
    return refuse(options, &err);
}

/* Ctrl-C drops the line. NULL at the end of input, and when the session has been idle or is told to end. */
static const char *read_command(Arena *arena, const Options *options) {
    Buf line = {.arena = arena};
    struct pollfd watched[] = {{.fd = STDIN_FILENO, .events = POLLIN},
                               {.fd = interrupt_descriptor(), .events = POLLIN}};
    if (isatty(STDIN_FILENO))
        fputs("(darn) ", stderr);
    for (char byte = 0; byte != '\n'; buf_add_char(&line, byte)) {
        if (TEMP_FAILURE_RETRY(poll(watched, COUNT(watched), (int)MIN(options->trace.idle_ms, INT32_MAX))) <= 0)
            return NULL;
        if (interrupt_is_pending())
            return interrupt_forget() && isatty(STDIN_FILENO) && fputc('\n', stderr) ? "" : NULL;
        if (read(STDIN_FILENO, &byte, 1) != 1)
            return line.len ? buf_str(&line).data : NULL;
    }
    return buf_str(&line).data;
}

/* As text, an answer ends with an empty line, and has no other. */
static Status answer_at_prompt(const Options *options, TraceSession *session, const char *line) {
    Status status = STATUS_FOUND;
    if (!options->json && str_is(str_trim(str_from(line)), "help"))
        print_commands();
    else
        status = print_answer(options, ask(options, session, line), stdout);
    if (!options->json)
        putchar('\n');
    fflush(stdout);
    return status;
}

static Status converse(Arena *arena, const Options *options, TraceSession *session) {
    Error err = {0};
    if (!record(arena, options, options->operands.items, true, session, &err))
        return fail_to_record(options, session, &err);
    Status status = answer_at_prompt(options, session, "overview");
    for (const char *line; (line = read_command(arena, options));) {
        Str words = str_trim(str_from(line));
        if (str_is(words, "stop") || str_is(words, "quit"))
            break;
        if (words.len)
            status = answer_at_prompt(options, session, line);
        interrupt_forget();
    }
    return isatty(STDIN_FILENO) ? STATUS_FOUND : status;
}

static Status pass_on(Arena *arena, const Options *options, const SessionAddress *address) {
    Buf line = {.arena = arena};
    Error err = {0};
    for (size_t i = 0; i < options->operands.count; i++)
        buf_format(&line, "%s%s", i ? " " : "", options->operands.items[i]);
    Str rest = buf_str(&line);
    if (trace_find_command(arena, str_cut(&rest, ' '), &err))
        return print_answer(options, host_ask(arena, address, buf_str(&line), (size_t)options->trace.most_bytes),
                            stderr);
    if (path_find_program(arena, options->operands.items[0]))
        error_advise(&err, "to trace a program, put -- before it, as in: darn trace start -- python3 job.py");
    return refuse(options, &err);
}

static Status run(Arena *arena, Options *options) {
    Error err = {0};
    SessionAddress address;
    TraceSession session = {0};
    Status status;
    if (options->operands_before_dashes == 0)
        status = converse(arena, options, &session);
    else if (!host_address(arena, options->settings.project.root, options->trace.session, &address, &err))
        status = refuse(options, &err);
    else if (strcmp(options->operands.items[0], "start") == 0)
        status = start(arena, options, &address, &session);
    else
        status = pass_on(arena, options, &address);
    trace_close(&session);
    return status;
}

const Command cmd_trace = {
    .name = "trace",
    .usage = "WORD...",
    .summary = "debug a Python program by function call",
    .flags = FLAGS_TRACE | FLAGS_JSON,
    .operands = TAKES_WORDS,
    .failure = STATUS_ERROR,
    .run = run,
    .actions = actions,
};
