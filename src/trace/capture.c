#include "trace/capture.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/proc.h"
#include "base/sockets.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_SNAPSHOTS = 64, LEAST_SNAPSHOTS = 3, SHARE_OF_MEMORY = 4 };
/* The time is that of its work, since a replay skips waits. After a snapshot the program copies each page that it
 * writes, so a large one gets them less often. */
enum { SNAPSHOT_EVERY_MS = 400, LONGEST_WITHOUT_MS = 5000, BYTES_FOR_A_MS = 256 << 10 };
enum { TICK_MS = 10, GRACE_MS = 2000, GREETING_MS = 5000, KEPT_OUTPUT_BYTES = 1500 };

typedef struct {
    Arena *arena;
    const CapturePlan *plan;
    Capture *capture;
    int memory, listener, output;
    pid_t program;
    bool is_claimed;
    size_t signals_sent;
    clockid_t work_clock; /* the traced process's processor time */
    int64_t started;
    int64_t snapshot_due, snapshot_due_by_work;
    char tail[KEPT_OUTPUT_BYTES];
    size_t tail_bytes;
} Running;

static bool make_recording(Running *running, Error *err) {
    Capture *capture = running->capture;
    uint32_t most_runs = running->plan->most_calls + 1;
    size_t size = recording_size(most_runs);
    running->memory = memfd_create("darn-trace", MFD_CLOEXEC);
    if (running->memory < 0 || ftruncate(running->memory, (off_t)size) != 0)
        return error_errno(err, errno, "cannot make room for the recording");
    void *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, running->memory, 0);
    if (mapped == MAP_FAILED)
        return error_errno(err, errno, "cannot make room for the recording");
    capture->recording = mapped;
    capture->recording_bytes = size;
    capture->recording->most_runs = most_runs;
    capture->recording->time = 1;
    capture->recording->wants_snapshot = true;
    return true;
}

static bool listen_for_program(Running *running, Strings *variables, Error *err) {
    Arena *arena = running->arena;
    const CapturePlan *plan = running->plan;
    uint64_t secret = 0;
    if (getrandom(&secret, sizeof secret, 0) < 0)
        return error_errno(err, errno, "cannot name a socket");
    Buf setting = {.arena = arena};
    buf_format(&setting, "darn-trace-%" PRIx64, secret);
    running->listener = socket_listen_abstract(buf_str(&setting).data);
    if (running->listener < 0)
        return error_errno(err, errno, "cannot make a socket for the program");
    buf_format(&setting, "\n%s", plan->project->root);
    for (size_t i = 0; i < plan->project->includes.count; i++)
        buf_format(&setting, "\n%s", plan->project->includes.items[i]);
    return plan->language->live->trace(arena, plan->runtimes, buf_str(&setting).data, variables, err);
}

/* A session of its own lets it be stopped whole, and still lets it read a terminal. */
static _Noreturn void become_program(const CapturePlan *plan, const Strings *variables, int output, int report) {
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    proc_reset_signals();
    dup2(plan->input, STDIN_FILENO);
    dup2(plan->shows_output ? STDERR_FILENO : output, STDOUT_FILENO);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    for (size_t i = 0; i < variables->count; i++)
        putenv((char *)variables->items[i]);
    execvp(plan->command[0], (char *const *)plan->command);
    int cause = errno;
    _exit(write(report, &cause, sizeof cause) > 0 ? EXIT_FAILURE : EXIT_SUCCESS);
}

static bool start_program(Running *running, const Strings *variables, Error *err) {
    int output[2], report[2];
    if (pipe2(output, O_CLOEXEC) != 0)
        return error_errno(err, errno, "cannot make a pipe");
    if (pipe2(report, O_CLOEXEC) != 0) {
        error_record(err, errno, "cannot make a pipe");
        close(output[0]);
        close(output[1]);
        return false;
    }
    running->program = fork();
    if (running->program == 0)
        become_program(running->plan, variables, output[1], report[1]);
    int cause = running->program < 0 ? errno : 0;
    close(output[1]);
    close(report[1]);
    running->output = output[0];
    fcntl(running->output, F_SETFL, O_NONBLOCK);
    if (TEMP_FAILURE_RETRY(read(report[0], &cause, sizeof cause)) > 0)
        waitpid(running->program, NULL, 0);
    close(report[0]);
    return !cause || error_errno(err, cause, "cannot run '%s'", running->plan->command[0]);
}

/* False when there is no more for now. */
static bool read_output(Running *running) {
    char chunk[1 << 16];
    ssize_t got = running->output < 0 ? -1 : read(running->output, chunk, sizeof chunk);
    if (got == 0) {
        close(running->output);
        running->output = -1;
    }
    if (got <= 0)
        return false;
    size_t added = MIN((size_t)got, sizeof running->tail);
    size_t kept = MIN(running->tail_bytes, sizeof running->tail - added);
    memmove(running->tail, running->tail + running->tail_bytes - kept, kept);
    memcpy(running->tail + kept, chunk + (size_t)got - added, added);
    running->tail_bytes = kept + added;
    running->capture->output_bytes += (size_t)got;
    return true;
}

/* The one whose neighbours are closest together goes. */
static void drop_a_snapshot(Capture *capture) {
    Snapshot *all = capture->snapshots.items;
    size_t chosen = 1;
    for (size_t i = 2; i + 1 < capture->snapshots.count; i++)
        if (all[i + 1].taken_ms - all[i - 1].taken_ms < all[chosen + 1].taken_ms - all[chosen - 1].taken_ms)
            chosen = i;
    close(all[chosen].connection);
    capture->snapshots.count--;
    memmove(&all[chosen], &all[chosen + 1], (capture->snapshots.count - chosen) * sizeof *all);
}

static int64_t work_ms(const Running *running) {
    struct timespec time = {0};
    clock_gettime(running->work_clock, &time);
    return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

static void plan_snapshot(Running *running, int64_t after_ms) {
    running->snapshot_due_by_work = work_ms(running) + after_ms;
    running->snapshot_due = clock_now_ms() + MAX(after_ms, LONGEST_WITHOUT_MS);
}

static void claim(Running *running, int connection) {
    struct ucred peer;
    socket_peer(connection, &peer);
    if (clock_getcpuclockid(peer.pid, &running->work_clock) != 0)
        running->work_clock = CLOCK_MONOTONIC;
    running->is_claimed = socket_send_descriptor(connection, running->memory);
    plan_snapshot(running, LONGEST_WITHOUT_MS);
}

static void keep_snapshot(Running *running, int connection, const Greeting *greeting) {
    Capture *capture = running->capture;
    int64_t elapsed = clock_now_ms() - running->started;
    LIST_PUSH(running->arena, &capture->snapshots, (Snapshot){connection, greeting->time, elapsed});
    uint64_t allowance = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / SHARE_OF_MEMORY;
    size_t most = MAX(LEAST_SNAPSHOTS, MIN(MOST_SNAPSHOTS, allowance / (greeting->resident_bytes + 1)));
    while (capture->snapshots.count > most)
        drop_a_snapshot(capture);
    int64_t for_size = (int64_t)(greeting->resident_bytes / BYTES_FOR_A_MS);
    plan_snapshot(running, MAX(MAX(SNAPSHOT_EVERY_MS, for_size), work_ms(running) / (int64_t)most));
}

/* False if nobody was calling. */
static bool answer_caller(Running *running) {
    int connection = accept4(running->listener, NULL, NULL, SOCK_CLOEXEC);
    if (connection < 0)
        return false;
    Greeting greeting;
    struct pollfd caller = {.fd = connection, .events = POLLIN};
    bool is_heard = socket_peer_is_us(connection) && TEMP_FAILURE_RETRY(poll(&caller, 1, GREETING_MS)) == 1 &&
                    recv(connection, &greeting, sizeof greeting, 0) == sizeof greeting;
    if (is_heard && greeting.is_snapshot) {
        keep_snapshot(running, connection, &greeting);
        return true;
    }
    if (is_heard && running->is_claimed)
        running->capture->recording->untraced_processes++;
    else if (is_heard)
        claim(running, connection);
    close(connection);
    return true;
}

/* Each time more firmly. The first lets it clean up, as at a Ctrl-C. */
static void stop_program(Running *running) {
    static const int signals[] = {SIGINT, SIGTERM, SIGKILL};
    Capture *capture = running->capture;
    const char *waiting_in = capture->recording->waiting_in;
    if (!capture->was_stopped && waiting_in[0])
        capture->waiting_in = text_valid(running->arena, (Str){waiting_in, strnlen(waiting_in, DETAIL_BYTES)});
    capture->was_stopped = true;
    capture->recording->is_closed = true;
    kill(-running->program, signals[MIN(running->signals_sent, COUNT(signals) - 1)]);
    running->signals_sent++;
}

/* One that fails is not heard of, so the next is asked for all the same. */
static void ask_for_snapshot(Running *running) {
    if (!running->is_claimed ||
        (clock_left_ms(running->snapshot_due) && work_ms(running) < running->snapshot_due_by_work))
        return;
    running->capture->recording->wants_snapshot = true;
    plan_snapshot(running, LONGEST_WITHOUT_MS);
}

static void await_program(Running *running) {
    Capture *capture = running->capture;
    int64_t deadline = running->plan->timeout_ms ? running->started + running->plan->timeout_ms : CLOCK_NEVER;
    while (waitpid(running->program, &capture->wait_status, WNOHANG) == 0) {
        struct pollfd watched[] = {{.fd = running->listener, .events = POLLIN},
                                   {.fd = running->output, .events = POLLIN}};
        poll(watched, COUNT(watched), TICK_MS);
        answer_caller(running);
        read_output(running);
        ask_for_snapshot(running);
        if (!clock_left_ms(deadline) || (interrupt_is_pending() && !capture->was_stopped)) {
            stop_program(running);
            deadline = clock_now_ms() + GRACE_MS;
        }
    }
    if (capture->was_stopped)
        kill(-running->program, SIGKILL);
    capture->elapsed_ms = clock_now_ms() - running->started;
    for (int64_t until = clock_now_ms() + GRACE_MS; clock_left_ms(until);)
        if (!answer_caller(running) && !read_output(running))
            break;
    capture->output = text_valid(running->arena, (Str){running->tail, running->tail_bytes});
}

bool capture_run(Arena *arena, const CapturePlan *plan, Capture *out, Error *err) {
    *out = (Capture){0};
    Running running = {arena, plan, out, .memory = -1, .listener = -1, .output = -1};
    Strings variables = {0};
    running.started = clock_now_ms();
    bool ok = make_recording(&running, err) && listen_for_program(&running, &variables, err) &&
              start_program(&running, &variables, err);
    if (ok)
        await_program(&running);
    const int descriptors[] = {running.memory, running.listener, running.output};
    for (size_t i = 0; i < COUNT(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    if (!ok || out->recording->time > 1)
        return ok;
    error_record(err, 0, "the command ran no Python code of the project's (%s)", plan->project->root);
    return error_hint(err, "--include=PACKAGE traces an installed package, and --include=PATH another folder");
}

void capture_close(Capture *capture) {
    for (size_t i = 0; i < capture->snapshots.count; i++)
        if (capture->snapshots.items[i].connection >= 0)
            close(capture->snapshots.items[i].connection);
    if (capture->recording)
        munmap(capture->recording, capture->recording_bytes);
    *capture = (Capture){0};
}
