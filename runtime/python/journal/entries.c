#include "entries.h"

#include "turns.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

_Atomic JournalMode journal_mode;
Recording *journal_recording;
InterpreterLock interpreter_lock;

static const uint32_t *clock_of_runs;
static size_t entry_start, cursor;

static void leave_to_the_parent(void) {
    journal_mode = JOURNAL_OFF;
}

void journal_start(Recording *recording, const uint32_t *time, InterpreterLock lock) {
    journal_recording = recording;
    clock_of_runs = time;
    interpreter_lock = lock;
    pthread_atfork(NULL, NULL, leave_to_the_parent);
    turns_begin();
    journal_mode = JOURNAL_RECORDING;
}

void journal_stop(void) {
    journal_mode = JOURNAL_OFF;
}

void journal_begin_replay(void) {
    turns_begin();
    journal_recording->desk.answer.journal_at = cursor;
    journal_mode = JOURNAL_REPLAYING;
}

bool journal_can_snapshot(void) {
    return journal_mode == JOURNAL_RECORDING && turns_is_alone();
}

void replay_end(ReplayEnd end, const char *detail) {
    Answer *answer = &journal_recording->desk.answer;
    (void)snprintf(answer->detail, sizeof answer->detail, "%s", detail);
    answer->end = end;
    _exit(0);
}

void replay_doubt(Doubt doubt) {
    Answer *answer = &journal_recording->desk.answer;
    if (doubt > answer->doubt) {
        answer->doubt = doubt;
        answer->doubted_run = answer->current_run;
    }
}

uint32_t entries_now(void) {
    return *clock_of_runs;
}

const Entry *entries_peek(void) {
    return cursor < journal_recording->journal_bytes ? (const Entry *)(journal_recording->journal + cursor) : NULL;
}

uint32_t journal_position(void) {
    return (uint32_t)(cursor / _Alignof(Entry));
}

static void write_bytes(const void *bytes, size_t size) {
    if (size > RECORDING_JOURNAL_BYTES - sizeof(Entry) - cursor) {
        journal_recording->journal_filled_at = entries_now();
        journal_stop();
        return;
    }
    memcpy(journal_recording->journal + cursor, bytes, size);
    cursor += size;
}

static void read_bytes(void *bytes, size_t size) {
    const Entry *entry = (const Entry *)(journal_recording->journal + entry_start);
    if (cursor + size > entry_start + sizeof *entry + entry->bytes)
        replay_end(REPLAY_DIVERGED, "it asked the system for more than the original got");
    memcpy(bytes, journal_recording->journal + cursor, size);
    cursor += size;
}

void entries_exchange(void *bytes, size_t size) {
    if (bytes && journal_mode == JOURNAL_RECORDING)
        write_bytes(bytes, size);
    else if (bytes && journal_mode == JOURNAL_REPLAYING)
        read_bytes(bytes, size);
}

void entries_open(Entry *entry) {
    entry_start = cursor;
    entries_exchange(entry, sizeof *entry);
}

void entries_close(void) {
    Entry *entry = (Entry *)(journal_recording->journal + entry_start);
    if (journal_mode == JOURNAL_OFF)
        return;
    if (journal_mode == JOURNAL_RECORDING)
        entry->bytes = (uint32_t)(cursor - entry_start - sizeof *entry);
    size_t end = entry_start + sizeof *entry + entry->bytes;
    cursor = (end + _Alignof(Entry) - 1) / _Alignof(Entry) * _Alignof(Entry);
    if (journal_mode == JOURNAL_RECORDING)
        atomic_store_explicit(&journal_recording->journal_bytes, cursor, memory_order_release);
    else
        atomic_store_explicit(&journal_recording->desk.answer.journal_at, cursor, memory_order_relaxed);
}
