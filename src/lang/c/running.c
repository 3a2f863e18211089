/* Running a program that has the prelude: through its fork server, or else afresh each time. */
#include "base/clock.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "lang/c/c.h"
#include "lang/c/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GREETING_MS = 5000, SLACK_MS = 1000, LAUNCH_MS = 300 };

bool c_open_state(CWorker *worker, Error *err) {
    const char *path = path_join(&worker->arena, worker->bench.lane->sandbox.post, DARN_STATE_FILE);
    worker->state = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (worker->state < 0 || ftruncate(worker->state, (off_t)(sizeof(DarnState) + worker->shared->probes.count)) != 0)
        return error_errno(err, errno, "cannot make '%s'", path);
    return true;
}

Strings c_variables(Arena *arena, const CWorker *worker) {
    Strings variables = c_preloading(arena, worker->bench.plan, worker->shared->flags);
    LIST_PUSH(arena, &variables, "LC_MESSAGES=C");
    return variables;
}

static Execution execution_of(Arena *arena, const CWorker *worker, const TestProgram *program) {
    const Lane *lane = worker->bench.lane;
    Execution execution = {.argv = program->argv, .variables = c_variables(arena, worker)};
    execution.folder = program->folder ? path_join(arena, lane->root, program->folder) : NULL;
    execution.keeps_errors_apart = worker->bench.plan->cases != NULL;
    LIST_PUSH(arena, &execution.variables, str_format(arena, DARN_POST_VARIABLE "=%s", lane->sandbox.post));
    for (size_t i = 0; i < program->variables.count; i++)
        LIST_PUSH(arena, &execution.variables, program->variables.items[i]);
    return execution;
}

static void close_descriptors(const Server *server) {
    close(server->channel);
    close(server->input);
    close(server->output);
}

static Ending stop_server(Server *server) {
    if (!server->confined.keeper)
        return (Ending){0};
    Ending ending = sandbox_finish(&server->confined, 0);
    close_descriptors(server);
    return ending;
}

void c_stop_servers(CWorker *worker) {
    for (size_t i = 0; i < worker->servers.count; i++)
        stop_server(&worker->servers.items[i]);
}

static bool receive_status(const Server *server, int limit_ms, int *status) {
    struct pollfd watched = {.fd = server->channel, .events = POLLIN};
    return TEMP_FAILURE_RETRY(poll(&watched, 1, limit_ms)) > 0 &&
           TEMP_FAILURE_RETRY(read(server->channel, status, sizeof *status)) == sizeof *status;
}

static bool start_server(const CWorker *worker, Arena *arena, const TestProgram *program, Server *server, Error *err) {
    Execution execution = execution_of(arena, worker, program);
    LIST_PUSH(arena, &execution.variables, str_format(arena, DARN_SERVE_VARIABLE "=%s", program->argv[0]));
    LIST_PUSH(arena, &execution.variables, "LD_BIND_NOW=1"); /* once, and not in each fork */
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_errno(err, errno, "cannot make a socket");
    server->channel = ends[0];
    server->input = memfd_create("input", MFD_CLOEXEC);
    server->output = memfd_create("output", MFD_CLOEXEC);
    SandboxCommand descriptors = {.input = server->input,
                                  .output = server->output,
                                  .errors = execution.keeps_errors_apart ? -1 : server->output,
                                  .channel = ends[1]};
    bool ok = MIN(server->input, server->output) >= 0 || error_errno(err, errno, "cannot make a file in memory");
    ok = ok && lane_start(worker->bench.lane, &execution, descriptors, &server->confined, err);
    close(ends[1]);
    if (!ok)
        close_descriptors(server);
    else if (!receive_status(server, GREETING_MS, &(int){0}))
        stop_server(server);
    return ok;
}

static bool refill(int fd, Str bytes) {
    return ftruncate(fd, 0) == 0 && lseek(fd, 0, SEEK_SET) == 0 &&
           (bytes.len == 0 || pwrite(fd, bytes.data, bytes.len, 0) == (ssize_t)bytes.len);
}

static Str read_output(Arena *arena, int fd) {
    enum { KEPT_OF_A_FLOOD = 1 << 16 };
    off_t size = MAX(lseek(fd, 0, SEEK_END), 0);
    size_t wanted = size < DARN_MOST_OUTPUT_BYTES ? (size_t)size : KEPT_OF_A_FLOOD;
    char *bytes = ARENA_NEW(arena, char, wanted + 1);
    ssize_t got = pread(fd, bytes, wanted, 0);
    return (Str){bytes, got > 0 ? (size_t)got : 0};
}

static Ending ending_of(int status) {
    if (WIFEXITED(status))
        return (Ending){.kind = ENDED_BY_EXIT, .code = WEXITSTATUS(status)};
    return (Ending){.kind = WTERMSIG(status) == SIGALRM ? ENDED_BY_TIME : ENDED_BY_SIGNAL, .code = WTERMSIG(status)};
}

static bool run_served(Arena *arena, Server *server, CRun *run, Error *err) {
    if (!refill(server->input, run->input) || !refill(server->output, (Str){0}))
        return error_errno(err, errno, "cannot prepare a program's input");
    Executed *executed = &run->run.executed;
    double start = clock_precise_ms();
    int status = 0;
    bool has_answered = send(server->channel, "", 1, MSG_NOSIGNAL) == 1 &&
                        receive_status(server, (int)run->state.limit_ms + SLACK_MS, &status);
    executed->ms = clock_precise_ms() - start;
    executed->output = read_output(arena, server->output);
    executed->ending = has_answered ? ending_of(status) : stop_server(server);
    if (run->state.is_by_lines)
        run->run.reports = results_read_output(arena, executed->output);
    return !interrupt_is_pending() || error_set(err, "interrupted");
}

static bool run_afresh(const CWorker *worker, Arena *arena, const TestProgram *program, CRun *run, Error *err) {
    Execution execution = execution_of(arena, worker, program);
    execution.input = run->input;
    execution.limit_ms = run->state.limit_ms + LAUNCH_MS;
    if (worker->bench.plan->cases)
        return lane_execute(arena, worker->bench.lane, &execution, &run->run.executed, err);
    return plain_test(arena, worker->bench.lane, &execution, &run->run, err);
}

/* A build tool or a shell is not worth asking, since it would run all the tests before it said no. */
static bool may_serve(Arena *arena, const CWorker *worker, const TestProgram *program) {
    const char *folder = path_join(arena, worker->bench.lane->sandbox.copy,
                                   program->folder ? program->folder : worker->bench.plan->folder);
    bool is_in_project = program->folder || (strchr(program->argv[0], '/') && program->argv[0][0] != '/' &&
                                             path_is_file(path_join(arena, folder, program->argv[0])));
    return is_in_project && !worker->bench.plan->results;
}

bool c_run_program(CWorker *worker, Arena *arena, size_t program, CRun *run, Error *err) {
    while (worker->servers.count <= program)
        LIST_PUSH(&worker->arena, &worker->servers, (Server){0});
    Server *server = &worker->servers.items[program];
    const TestProgram *wanted = &worker->shared->programs.items[program];
    if (!server->confined.keeper && !server->is_refused) {
        if (may_serve(arena, worker, wanted) && !start_server(worker, arena, wanted, server, err))
            return false;
        server->is_refused = !server->confined.keeper;
    }
    run->state.probes = (long)worker->shared->probes.count;
    run->state.is_by_lines = !worker->bench.plan->cases;
    if (pwrite(worker->state, &run->state, sizeof run->state, 0) != sizeof run->state)
        return error_errno(err, errno, "cannot write a program's state");
    if (!(server->is_refused ? run_afresh(worker, arena, wanted, run, err) : run_served(arena, server, run, err)))
        return false;
    if (pread(worker->state, &run->state, sizeof run->state, 0) == sizeof run->state && run->state.fuel < 0)
        run->run.executed.ending.kind = ENDED_BY_TIME;
    return true;
}

Indexes c_take_hits(const CWorker *worker, Arena *arena) {
    size_t count = worker->shared->probes.count;
    char *hits = ARENA_NEW(arena, char, count);
    Indexes probes = {0};
    if (pread(worker->state, hits, count, sizeof(DarnState)) != (ssize_t)count)
        return probes;
    for (size_t i = 0; i < count; i++)
        if (hits[i])
            LIST_PUSH(arena, &probes, i);
    memset(hits, 0, count);
    return pwrite(worker->state, hits, count, sizeof(DarnState)) == (ssize_t)count ? probes : (Indexes){0};
}
