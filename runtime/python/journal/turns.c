#include "turns.h"

#include "entries.h"

#include <pthread.h>
#include <time.h>

enum { SLICE_MS = 5, PATIENCE_MS = 250 };

static _Thread_local __attribute__((tls_model("initial-exec"))) struct {
    uint32_t number; /* 0 for a thread that is not followed */
    bool is_paused;
} self;

static pthread_mutex_t mutex;
static pthread_cond_t changed;
static _Atomic uint32_t holder, alive;
static uint32_t last_holder, threads_made;
static uint64_t next_ticket, first_ticket;
static _Atomic bool is_wanted, had_threads;
static bool is_racing; /* the last turn was taken by force; in a replay, any so far */

void turns_begin(void) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&changed, &attributes);
    pthread_mutex_init(&mutex, NULL);
    if (!self.number)
        self.number = ++threads_made;
    holder = last_holder = self.number;
    alive = 1;
    is_racing = false;
}

bool turns_is_alone(void) {
    return alive == 1 && holder == self.number;
}

bool turns_had_threads(void) {
    return had_threads;
}

bool turns_is_followed(void) {
    return journal_mode != JOURNAL_OFF && self.number && !self.is_paused;
}

bool turns_is_first_thread(void) {
    return self.number == 1;
}

bool turns_is_foreign_thread(void) {
    return self.number == 0;
}

bool journal_pause(bool is_paused) {
    bool was_paused = self.is_paused;
    self.is_paused = is_paused;
    return was_paused;
}

/* False if the whole slice went by. */
static bool wait_a_slice(void) {
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    long nanoseconds = until.tv_nsec + SLICE_MS * 1000000L;
    until = (struct timespec){until.tv_sec + nanoseconds / 1000000000L, nanoseconds % 1000000000L};
    return pthread_cond_timedwait(&changed, &mutex, &until) == 0;
}

static void record_turn(bool by_force) {
    holder = self.number;
    is_racing = by_force;
    if (last_holder != self.number) {
        Entry entry = {.function = FUNCTION_OF_A_TURN, .time = entries_now(), .result = self.number, .shape = by_force};
        entries_open(&entry);
        entries_close();
    }
    last_holder = self.number;
}

static void queue_for_turn(void) {
    uint64_t ticket = next_ticket++;
    while (ticket != first_ticket)
        pthread_cond_wait(&changed, &mutex);
    for (int waited = 0; holder && waited < (is_racing ? SLICE_MS : PATIENCE_MS) && journal_mode != JOURNAL_OFF;) {
        if (!wait_a_slice()) {
            waited += SLICE_MS;
            is_wanted = true;
        }
    }
    first_ticket++;
    is_wanted = false;
    record_turn(holder != 0);
    pthread_cond_broadcast(&changed);
}

static const Entry *turn_that_is_due(void) {
    const Entry *next = entries_peek();
    return next && next->function == FUNCTION_OF_A_TURN && next->time == entries_now() ? next : NULL;
}

static void replay_turn(void) {
    Entry entry;
    entries_open(&entry);
    entries_close();
    if (entry.shape)
        replay_doubt(DOUBT_RACE);
    is_racing = is_racing || entry.shape;
    holder = (uint32_t)entry.result;
    pthread_cond_broadcast(&changed);
}

bool journal_has_race(void) {
    const Entry *next = entries_peek();
    return is_racing || (next && next->function == FUNCTION_OF_A_TURN && next->shape);
}

static void follow_turns(void) {
    for (int waited = 0; holder != self.number || turn_that_is_due();) {
        const Entry *due = turn_that_is_due();
        bool may_force = due && due->shape && due->result == self.number;
        if (holder == self.number || (may_force && waited >= PATIENCE_MS))
            replay_turn();
        else if (may_force)
            waited += wait_a_slice() ? 0 : SLICE_MS;
        else
            wait_a_slice();
    }
}

static void give_up_turn(void) {
    pthread_mutex_lock(&mutex);
    if (holder == self.number)
        holder = 0;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
}

void turns_offer(bool may_block) {
    if (alive > 1 && (may_block || is_wanted) && !interpreter_lock.is_held())
        give_up_turn();
}

static bool must_wait(void) {
    return holder != self.number || (journal_mode == JOURNAL_REPLAYING && turn_that_is_due());
}

static void wait_for_turn(void) {
    if (journal_mode == JOURNAL_REPLAYING)
        follow_turns();
    else
        queue_for_turn();
}

static void wait_without_interpreter(void) {
    void *released = interpreter_lock.release();
    pthread_mutex_lock(&mutex);
    if (must_wait())
        wait_for_turn();
    pthread_mutex_unlock(&mutex);
    interpreter_lock.take(released);
}

/* Letting go of the interpreter inside any call at all is not safe, so the real program takes its turn back by force.
 */
void turns_lock(void) {
    if (!had_threads)
        return;
    pthread_mutex_lock(&mutex);
    while (must_wait() && journal_mode != JOURNAL_OFF) {
        if (!interpreter_lock.is_held()) {
            wait_for_turn();
        } else if (journal_mode == JOURNAL_RECORDING) {
            record_turn(true);
        } else {
            pthread_mutex_unlock(&mutex);
            wait_without_interpreter();
            pthread_mutex_lock(&mutex);
        }
    }
}

void turns_unlock(void) {
    if (had_threads)
        pthread_mutex_unlock(&mutex);
}

void journal_offer_turn(void) {
    if (!had_threads || !turns_is_followed())
        return;
    self.is_paused = true;
    if (journal_mode == JOURNAL_RECORDING && is_wanted)
        give_up_turn();
    while (must_wait() && journal_mode != JOURNAL_OFF)
        wait_without_interpreter();
    self.is_paused = false;
}

uint32_t turns_add_thread(void) {
    if (!had_threads)
        pthread_mutex_lock(&mutex); /* for turns_unlock, from now on */
    had_threads = true;
    alive++;
    return ++threads_made;
}

void turns_enter(uint32_t number) {
    self.number = number;
    self.is_paused = true;
    pthread_mutex_lock(&mutex);
    if (journal_mode != JOURNAL_OFF)
        wait_for_turn();
    pthread_mutex_unlock(&mutex);
    self.is_paused = false;
}

void turns_leave(void) {
    self.is_paused = true;
    if (journal_mode == JOURNAL_OFF)
        return;
    pthread_mutex_lock(&mutex);
    alive--;
    if (holder == self.number && journal_mode == JOURNAL_RECORDING)
        holder = 0;
    else if (holder == self.number && turn_that_is_due())
        replay_turn();
    else if (holder == self.number)
        replay_end(entries_peek() ? REPLAY_DIVERGED : REPLAY_AT_THE_END, "a thread ended early");
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
}
