/* entries.h: the journal's entries, for the files of this folder. They are written or read by one thread at a time. */
#pragma once

#include "journal.h"

typedef enum { JOURNAL_OFF, JOURNAL_RECORDING, JOURNAL_REPLAYING } JournalMode;

/* The function of an entry that says which thread runs from now on. Its result is the thread's number. */
enum { FUNCTION_OF_A_TURN = 0 };

typedef struct {
    uint32_t function;
    uint32_t time;
    int64_t result;
    int32_t error;
    uint32_t shape;   /* of the arguments; for a turn, whether it was taken by force */
    uint32_t content; /* of the bytes that were sent */
    uint32_t bytes;   /* that follow */
} Entry;

extern _Atomic JournalMode journal_mode;
extern Recording *journal_recording;
extern InterpreterLock interpreter_lock;

uint32_t entries_now(void);
/* The next to be replayed; NULL at the end. */
const Entry *entries_peek(void);

/* In a recording these write, and in a replay they read, so that one function describes a call for both. */
void entries_open(Entry *entry);
void entries_exchange(void *bytes, size_t size);
void entries_close(void);
