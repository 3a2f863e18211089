#include "batch/crew.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Zeroed while it is idle. */
typedef struct {
    pid_t pid;
    int from;
    size_t number;
    int64_t deadline;
    const char *folder;
    Arena arena;
    Buf heard;
} Hand;

typedef struct {
    const Roster *roster;
    Hand *hands;
    struct pollfd *watched; /* one for each, and one for an interrupt */
    size_t size, begun;
    const char *folder;
} Crew;

static _Noreturn void serve(const Errand *errand, const char *folder, pid_t parent, int to) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
    Arena arena = {0};
    json_t *entry = errand_run(&arena, *errand, folder);
    _exit(interrupt_is_pending() || !file_write_all(to, json_line(&arena, entry)));
}

static bool start(Crew *crew, Hand *hand, const Errand *errand, Error *err) {
    hand->folder = str_format(&hand->arena, "%s/%zu", crew->folder, crew->begun++);
    hand->heard = (Buf){.arena = &hand->arena};
    hand->deadline = clock_now_ms() + errand->terms->most_ms;
    int ends[2];
    if (mkdir(hand->folder, S_IRWXU) != 0 || pipe2(ends, O_CLOEXEC) != 0)
        return error_errno(err, errno, "cannot prepare '%s'", hand->folder);
    pid_t parent = getpid();
    pid_t pid = fork();
    if (pid == 0)
        serve(errand, hand->folder, parent, ends[1]);
    int cause = errno;
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return error_errno(err, cause, "cannot start a process");
    }
    hand->pid = pid;
    hand->from = ends[0];
    return true;
}

/* Gives its wait status. */
static int stop(Hand *hand) {
    int status = 0;
    kill(hand->pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(hand->pid, &status, 0));
    close(hand->from);
    folder_remove(hand->folder);
    return status;
}

static void make_idle(Hand *hand) {
    arena_release(&hand->arena);
    *hand = (Hand){0};
}

static bool finish(const Crew *crew, Hand *hand, Error *err) {
    bool is_late = !clock_left_ms(hand->deadline);
    int status = stop(hand);
    Str heard = buf_str(&hand->heard);
    json_t *entry = json_loadb(heard.data, heard.len, 0, NULL);
    if (!entry) {
        const char *cause = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "Interrupted";
        const char *error = str_format(&hand->arena, "the process that judged it ended: %s", cause);
        entry = entry_of_judgement(&hand->arena, &(Judgement){.error = is_late ? "judging it took too long" : error});
    }
    bool ok = interrupt_is_pending() || crew->roster->take(crew->roster->self, hand->number, entry, err);
    json_decref(entry);
    make_idle(hand);
    return ok;
}

/* False at the end of what it has to say. */
static bool hear(Hand *hand) {
    char chunk[1 << 14];
    ssize_t got = TEMP_FAILURE_RETRY(read(hand->from, chunk, sizeof chunk));
    buf_add(&hand->heard, (Str){chunk, (size_t)MAX(got, 0)});
    return got > 0;
}

static bool await_any(Crew *crew, Error *err) {
    int64_t deadline = CLOCK_NEVER;
    for (size_t i = 0; i < crew->size; i++) {
        const Hand *hand = &crew->hands[i];
        crew->watched[i] = (struct pollfd){.fd = hand->pid ? hand->from : -1, .events = POLLIN};
        deadline = hand->pid ? MIN(deadline, hand->deadline) : deadline;
    }
    crew->watched[crew->size] = (struct pollfd){.fd = interrupt_descriptor(), .events = POLLIN};
    poll(crew->watched, crew->size + 1, clock_left_ms(deadline));
    for (size_t i = 0; i < crew->size; i++) {
        Hand *hand = &crew->hands[i];
        bool is_over = crew->watched[i].revents ? !hear(hand) : hand->pid && !clock_left_ms(hand->deadline);
        if (is_over && !finish(crew, hand, err))
            return false;
    }
    return true;
}

static bool keep_busy(Crew *crew, size_t *busy, Error *err) {
    *busy = 0;
    for (Hand *hand = crew->hands; hand < crew->hands + crew->size; hand++) {
        Errand errand;
        if (!hand->pid && crew->roster->next(crew->roster->self, &errand, &hand->number) &&
            !start(crew, hand, &errand, err))
            return false;
        *busy += hand->pid != 0;
    }
    return true;
}

bool crew_work(const Roster *roster, size_t size, const char *folder, Error *err) {
    Arena arena = {0};
    Crew crew = {.roster = roster, .size = size, .folder = folder};
    crew.hands = ARENA_NEW(&arena, Hand, size);
    crew.watched = ARENA_NEW(&arena, struct pollfd, size + 1);
    bool ok = true;
    for (size_t busy = 1; ok && busy && !interrupt_is_pending();)
        ok = keep_busy(&crew, &busy, err) && (!busy || await_any(&crew, err));
    for (Hand *hand = crew.hands; hand < crew.hands + size; hand++) {
        if (hand->pid)
            stop(hand);
        make_idle(hand);
    }
    arena_release(&arena);
    return ok;
}
