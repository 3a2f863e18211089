/* The functions for threads, and for the semaphores that the interpreter's locks are made of. */
#include "calls.h"
#include "turns.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

typedef struct {
    void *(*routine)(void *);
    void *argument;
    uint32_t number;
} Start;

static bool has_named_semaphores;

static void leave(void *unused) {
    (void)unused;
    turns_leave();
}

static void *run_in_turns(void *given) {
    Start start = *(Start *)given;
    void *result = NULL;
    free(given);
    turns_enter(start.number);
    pthread_cleanup_push(leave, NULL);
    result = start.routine(start.argument);
    pthread_cleanup_pop(true);
    return result;
}

/* A library's own threads run freely: they are not Python's, and do not wait in a way that the journal would see. */
static bool is_in_interpreter(const void *address) {
    Dl_info caller, interpreter;
    return dladdr(address, &caller) && dladdr((const void *)interpreter_lock.is_held, &interpreter) &&
           caller.dli_fbase == interpreter.dli_fbase;
}

EXPORTED int journaled_pthread_create(long, long, void *(*)(void *), void *) __asm__("pthread_create");
int journaled_pthread_create(long thread, long attributes, void *(*routine)(void *), void *argument) {
    static Function create = {.name = "pthread_create"};
    long arguments[MOST_ARGUMENTS] = {thread, attributes, (long)routine, (long)argument};
    if (!turns_is_followed() || !is_in_interpreter(__builtin_return_address(0)))
        return (int)call_really(&create, arguments);
    Start *start = malloc(sizeof *start);
    if (!start)
        return EAGAIN;
    journal_pause(true);
    turns_lock();
    *start = (Start){routine, argument, turns_add_thread()};
    turns_unlock();
    journal_pause(false);
    arguments[2] = (long)run_in_turns;
    arguments[3] = (long)start;
    return (int)call_really(&create, arguments);
}

/* A replay's semaphores count as the original's did, for whatever runs in it outside the journal. */
static void take_too(Call *call) {
    if (call->is_replayed && !call->has_failed)
        sem_trywait((sem_t *)call->arguments[0]);
}

static bool may_be_contended(const long *arguments) {
    (void)arguments;
    return turns_had_threads() || has_named_semaphores;
}

/* The interpreter keeps its lock only for its own brief ones, which tracing may take at other places. */
static bool may_be_a_long_wait(const long *arguments) {
    (void)arguments;
    return !interpreter_lock.is_held();
}

static void stand_in_for_named(Call *call) {
    has_named_semaphores = true;
    if (call->is_replayed && !call->has_failed)
        call->result = (long)calloc(1, sizeof(sem_t));
}

// clang-format off
JOURNALED(pthread_join, .blocks = true, .is_redone = true)
JOURNALED(sem_wait, .blocks = true, .is_of_interest = may_be_a_long_wait, .exchange = take_too)
JOURNALED(sem_timedwait, .blocks = true, .exchange = take_too)
JOURNALED(sem_clockwait, .blocks = true, .exchange = take_too)
JOURNALED(sem_trywait, .is_of_interest = may_be_contended, .exchange = take_too)
JOURNALED(sem_getvalue, .filled = {ONE(1, int)})
JOURNALED(sem_open, .gives_pointer = true, .exchange = stand_in_for_named)
JOURNALED(sem_close, ONLY_A_RESULT)
JOURNALED(sem_unlink, ONLY_A_RESULT)
// clang-format on
