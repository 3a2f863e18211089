#include "cli/attend.h"

#include "base/clock.h"
#include "cli/ask.h"
#include "cli/caller.h"
#include "cli/notify.h"
#include "live/image.h"
#include "report/held.h"
#include "report/page.h"

#include <poll.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

/* How often an engine looks whether another has done with the terminal. */
enum { TURN_POLL_MS = 250, SLEEP_POLL_MS = 50 };

typedef struct {
    Hold hold;
    Terminal terminal;
    Dialogue dialogue; /* zeroed until it is this engine's turn to ask */
    int program;       /* a pidfd, or -1; a child of the program may keep its channel open */
    int64_t deadline;
} Vigil;

/* These reach the engine when they are sent to the whole job. What they mean is for the program to decide. */
static void leave_signals_to_program(void) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
    for (size_t i = 0; i < COUNT(numbers); i++)
        signal(numbers[i], SIG_IGN);
}

/* It is there to interrupt poll: after Ctrl-Z and `fg` the terminal has the shell's modes, and no question on it. */
static void on_continue(int number) {
    (void)number;
}

static void announce(const Hold *hold) {
    Buf page = {.arena = hold->session->arena};
    report_held(&page, hold);
    page_print(&page, stderr);
    hold->session->notes.count = 0;
}

static bool is_waiting_for_turn(const Vigil *vigil) {
    return vigil->terminal.fd >= 0 && !vigil->dialogue.hold;
}

static void ask_if_turn_has_come(Vigil *vigil) {
    Session *session = vigil->hold.session;
    if (!is_waiting_for_turn(vigil) || !terminal_claim(&vigil->terminal))
        return;
    const char *obstacle = terminal_obstacle(&vigil->terminal);
    limits_refresh(&session->limits);
    if (limits_given_up(&session->limits)) {
        hold_let_crash(&vigil->hold, "the same crash was let go in another process");
    } else if (obstacle) {
        terminal_close(&vigil->terminal);
        session_note(session, str_format(session->arena, "darn does not ask here, since %s", obstacle));
        announce(&vigil->hold);
    } else {
        vigil->dialogue = (Dialogue){.hold = &vigil->hold, .terminal = &vigil->terminal};
        ask_begin(&vigil->dialogue);
        session->notes.count = 0;
    }
}

static void begin_watch(Vigil *vigil) {
    const Session *session = vigil->hold.session;
    int64_t wait_ms = settings_wait_ms(&session->settings);
    vigil->deadline = wait_ms == WAIT_FOREVER ? CLOCK_NEVER : clock_now_ms() + wait_ms;
    vigil->program = (int)syscall(SYS_pidfd_open, session->crash.pid, 0);
}

static void end_watch(Vigil *vigil) {
    if (vigil->program >= 0)
        close(vigil->program);
    vigil->program = -1;
}

static bool has_program_stirred(const Session *session, int timeout_ms) {
    return poll(&(struct pollfd){.fd = session->paused.channel, .events = POLLIN}, 1, timeout_ms) > 0;
}

/* Meanwhile this process may be written to disk, killed and brought back. It asks no more questions afterwards. */
static void sleep_through(Vigil *vigil, Suspension suspension) {
    Hold *hold = &vigil->hold;
    notify_settle();
    terminal_close(&vigil->terminal);
    vigil->dialogue = (Dialogue){0};
    end_watch(vigil);
    hold_sleep(hold);
    close(suspension.connection);
    while (image_is_asleep(suspension.image) && !has_program_stirred(hold->session, SLEEP_POLL_MS))
        continue;
    Error err;
    if (!hold_wake(hold, &err))
        hold_let_crash(hold, str_format(hold->session->arena, "it could not be held again: %s", err.text));
    begin_watch(vigil);
}

static void answer_door(Vigil *vigil) {
    Suspension suspension = caller_serve(&vigil->hold);
    if (suspension.image)
        sleep_through(vigil, suspension);
}

static void wait_for_news(Vigil *vigil) {
    enum { CHANNEL, PROGRAM, DOOR, TERMINAL, SOURCES };
    Hold *hold = &vigil->hold;
    struct pollfd watched[SOURCES] = {
        [CHANNEL] = {.fd = hold->session->paused.channel, .events = POLLIN},
        [PROGRAM] = {.fd = vigil->program, .events = POLLIN},
        [DOOR] = {.fd = hold->listener, .events = POLLIN},
        [TERMINAL] = {.fd = vigil->dialogue.hold ? vigil->terminal.fd : -1, .events = POLLIN},
    };
    int ready = poll(watched, SOURCES, is_waiting_for_turn(vigil) ? TURN_POLL_MS : clock_left_ms(vigil->deadline));
    if (ready < 0 && vigil->dialogue.hold && terminal_is_ours(&vigil->terminal))
        ask_again(&vigil->dialogue);
    else if (watched[CHANNEL].revents || watched[PROGRAM].revents)
        hold_lose(hold, "the program was killed or interrupted while it was held");
    else if (watched[DOOR].revents)
        answer_door(vigil);
    else if (watched[TERMINAL].revents)
        ask_hear(&vigil->dialogue);
    else if (clock_left_ms(vigil->deadline) == 0)
        hold_let_crash(hold, "nobody answered in time (see --wait)");
}

static void keep_vigil(Vigil *vigil) {
    Session *session = vigil->hold.session;
    begin_watch(vigil);
    if (vigil->terminal.fd < 0)
        announce(&vigil->hold);
    notify_start(session, &vigil->hold.record);
    while (session->is_waiting) {
        ask_if_turn_has_come(vigil);
        if (session->is_waiting)
            wait_for_news(vigil);
    }
    end_watch(vigil);
    hold_close(&vigil->hold);
    image_discard(session->arena, vigil->hold.record.hold);
}

static bool begin(Session *session, Vigil *vigil, Error *err) {
    if (session->settings.on_crash == ON_CRASH_ASK) {
        vigil->terminal = terminal_open();
        if (vigil->terminal.fd < 0)
            return error_set(err, "there is no terminal to ask at (--on-crash=hold needs none)");
    }
    leave_signals_to_program();
    signal(SIGCONT, on_continue);
    return hold_begin(session, &vigil->hold, err) || error_wrap(err, "the program could not be held");
}

void attend(Session *session) {
    Vigil vigil = {.terminal = {.fd = -1}};
    Error err;
    if (begin(session, &vigil, &err)) {
        keep_vigil(&vigil);
    } else {
        session_note(session, err.text);
        session_decline(session);
    }
    terminal_close(&vigil.terminal);
}
