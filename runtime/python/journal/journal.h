/* journal.h: what a traced program hears from the world, written down, and told again to its replays.
 * This library is preloaded, and stands in front of the C library's functions for files, sockets, processes, clocks,
 * randomness and locks. It passes every call on until it is started. In a replay it performs none of them. */
#pragma once

#include "probe/recording.h"

#define EXPORTED __attribute__((visibility("default")))

/* The interpreter's own lock. */
typedef struct {
    int (*is_held)(void);
    void *(*release)(void);
    void (*take)(void *released);
} InterpreterLock;

/* `time` is where this process counts its runs. The calling thread is followed, and those that the interpreter starts
 * from now on. */
EXPORTED void journal_start(Recording *recording, const uint32_t *time, InterpreterLock lock);
EXPORTED void journal_stop(void);
/* In a copy of a process that had only one thread. */
EXPORTED void journal_begin_replay(void);
EXPORTED bool journal_can_snapshot(void);

/* While a thread is paused, its calls are darn's own. Gives the state to go back to. */
EXPORTED bool journal_pause(bool is_paused);
/* Before each run, with the interpreter's lock held: other threads may have their turn here. */
EXPORTED void journal_offer_turn(void);

/* It grows with each entry. */
EXPORTED uint32_t journal_position(void);
/* In a replay: whether two threads have run at once, or are about to. */
EXPORTED bool journal_has_race(void);

EXPORTED _Noreturn void replay_end(ReplayEnd end, const char *detail);
EXPORTED void replay_doubt(Doubt doubt);
