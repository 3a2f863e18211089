/* turns.h: the interpreter's threads run one at a time, and the journal says in what order.
 * A thread gives up its turn when it blocks, and at a run's start if another has waited. One that does neither for long
 * has its turn taken by force, so that the program never hangs for being traced. Two threads then run at once, and a
 * replay is in doubt. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The calling thread is the only one, and has the turn. */
void turns_begin(void);
bool turns_is_alone(void);
bool turns_had_threads(void);
/* Whether this thread's calls are the journal's business now. */
bool turns_is_followed(void);
bool turns_is_first_thread(void);
bool turns_is_foreign_thread(void);

/* In a recording, before a call of the C library. */
void turns_offer(bool may_block);
/* Around the use of the journal. The first waits for this thread's turn. */
void turns_lock(void);
void turns_unlock(void);

/* The first is for the thread that starts another, between those two. The others are for the new one. */
uint32_t turns_add_thread(void);
void turns_enter(uint32_t number);
void turns_leave(void);
