#include "snapshot.h"

#include "../native/bounds.h"
#include "../native/files.h"
#include "../native/filter.h"
#include "base/sockets.h"
#include "recorder.h"
#include "watch.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

OPTIONAL int PyGILState_Check(void);

static char engine_name[SOCKET_NAME_BYTES];
static size_t recording_bytes;

void snapshot_name_engine(const char *socket_name) {
    (void)snprintf(engine_name, sizeof engine_name, "%s", socket_name);
}

static int greet_engine(Greeting greeting) {
    int engine = socket_call_abstract(engine_name);
    if (engine >= 0 && socket_peer_is_us(engine) && send(engine, &greeting, sizeof greeting, MSG_NOSIGNAL) > 0)
        return engine;
    if (engine >= 0)
        close(engine);
    return -1;
}

static void mark_child(void) {
    if (recorder_state == RECORDER_RECORDING)
        recorder_state = RECORDER_FORKED;
}

static void *release_interpreter(void) {
    return PyEval_SaveThread();
}

static void take_interpreter(void *thread) {
    PyEval_RestoreThread(thread);
}

bool snapshot_claim(void) {
    int engine = greet_engine((Greeting){0});
    if (engine < 0)
        return false;
    int memory = socket_receive_descriptor(engine);
    struct stat status;
    void *mapped = MAP_FAILED;
    if (memory >= 0 && fstat(memory, &status) == 0) {
        recording_bytes = (size_t)status.st_size;
        mapped = mmap(NULL, recording_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, memory, 0);
    }
    if (memory >= 0)
        close(memory);
    close(engine);
    if (mapped == MAP_FAILED)
        return false;
    madvise(mapped, recording_bytes, MADV_DONTDUMP);
    recording = mapped;
    pthread_atfork(NULL, NULL, mark_child);
    journal_start(recording, &recorder_time,
                  (InterpreterLock){PyGILState_Check, release_interpreter, take_interpreter});
    return true;
}

/* Each replay opens the snapshot's files again, to have offsets of its own. */
static void confine_replay(int pipe_end) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 0);
    int nothing = files_isolate(pipe_end) ? open("/dev/null", O_RDWR) : -1;
    if (nothing < 0)
        replay_end(REPLAY_UNCONFINED, "");
    dup2(nothing, STDOUT_FILENO);
    dup2(nothing, STDERR_FILENO);
    char *record = (char *)&recording->most_runs;
    if (mprotect(record, recording_bytes - (size_t)(record - (char *)recording), PROT_READ) != 0 ||
        !filter_install_for_replay())
        replay_end(REPLAY_UNCONFINED, "");
}

/* The pipe closes when the replay ends. */
static int await_replay(pid_t replay, int engine, int pipe_end) {
    struct pollfd watched[] = {{.fd = engine, .events = POLLIN}, {.fd = pipe_end, .events = POLLIN}};
    int status = 0;
    poll(watched, 2, -1);
    kill(-replay, SIGKILL);
    kill(replay, SIGKILL);
    waitpid(replay, &status, 0);
    close(pipe_end);
    return status;
}

/* It returns only in a replay. */
static void serve(int engine) {
    for (char word = 0; read(engine, &word, 1) == 1;) {
        int ends[2];
        if (word != SNAPSHOT_GO)
            continue;
        pid_t replay = pipe(ends) == 0 ? fork() : -1;
        if (replay < 0)
            break;
        close(ends[replay ? 1 : 0]);
        if (replay == 0) {
            close(engine);
            confine_replay(ends[1]);
            return;
        }
        int status = await_replay(replay, engine, ends[0]);
        send(engine, &status, sizeof status, MSG_NOSIGNAL);
    }
    _exit(EXIT_SUCCESS);
}

static uint64_t resident_bytes(void) {
    char text[128] = "";
    char *rest = text;
    int fd = open("/proc/self/statm", O_RDONLY);
    if (fd < 0 || read(fd, text, sizeof text - 1) < 0)
        return 0;
    close(fd);
    strtoull(rest, &rest, 10);
    return strtoull(rest, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE);
}

/* It must hold nothing of the program's: a pipe or a lock that stayed open would be felt. */
static void park(int done) {
    size_t in_use = 0;
    setsid();
    (void)signal(SIGCHLD, SIG_DFL);
    if (!bounds_privatise_maps(recording, &in_use) || !files_isolate(done))
        _exit(EXIT_FAILURE);
    int engine = greet_engine((Greeting){true, recorder_time, resident_bytes()});
    close(done);
    if (engine < 0)
        _exit(EXIT_FAILURE);
    serve(engine);
}

/* The program is not to hear of the child in between, but must hear of any of its own. */
static void take_back_child_signal(void) {
    sigset_t child_signal;
    siginfo_t own_child = {0};
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    if (waitid(P_ALL, 0, &own_child, WEXITED | WSTOPPED | WNOHANG | WNOWAIT) != 0 || !own_child.si_pid)
        sigtimedwait(&child_signal, NULL, &(struct timespec){0});
}

/* True in a copy that is no child of the program's. The first fork is the C library's, from this very thread, so that
 * libraries can stop their own threads and start them again. */
static bool fork_twice(void) {
    pid_t between = fork();
    if (between == 0 && syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) != 0)
        _exit(EXIT_SUCCESS);
    if (between > 0) {
        waitpid(between, NULL, 0);
        take_back_child_signal();
    }
    return between == 0;
}

void snapshot_take(void) {
    int ends[2] = {-1, -1};
    sigset_t all, usual;
    if (!journal_can_snapshot())
        return;
    int saved_error = errno;
    journal_pause(true);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    bool is_copy = pipe2(ends, O_CLOEXEC) == 0 && fork_twice();
    close(ends[is_copy ? 0 : 1]);
    if (is_copy) {
        park(ends[1]);
        recorder_state = RECORDER_REPLAYING;
        journal_begin_replay();
        watch_begin();
    } else {
        char nothing;
        while (read(ends[0], &nothing, 1) > 0)
            continue;
        close(ends[0]);
        recording->wants_snapshot = false;
    }
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    journal_pause(false);
    errno = saved_error;
}
