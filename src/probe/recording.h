/* recording.h: the memory that `darn trace` shares with the program that it traces, and with that program's replays.
 * The engine and the runtime are built together, and it is never stored. The engine trusts nothing in it. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* It holds the name of the engine's abstract socket, the root, and then what is included, a line each. */
#define RECORDING_VARIABLE "_DARN_TRACE"

enum {
    RECORDING_MOST_CODES = 1 << 20,
    RECORDING_NAME_BYTES = 64 << 20,
    RECORDING_JOURNAL_BYTES = 1 << 30,
    RECORDING_ALIGNMENT = 1 << 16, /* the largest page */
    ORDER_MOST_NUMBERS = 4096,
    ORDER_TEXT_BYTES = 1 << 16,
    ANSWER_MOST_STEPS = 32 << 20,
    ANSWER_MOST_HITS = 32 << 20,
    ANSWER_TEXT_BYTES = 64 << 20,
    DETAIL_BYTES = 128,
};

typedef enum { CODE_FUNCTION, CODE_GENERATOR, CODE_COROUTINE, CODE_ASYNC_GENERATOR } CodeKind;

typedef struct {
    uint32_t path, name; /* offsets among the names */
    uint32_t line;
    uint32_t kind;
} RecordedCode;

typedef enum { RUN_UNFINISHED, RUN_RETURNED, RUN_RAISED, RUN_YIELDED } RunEnd;

/* A call, or a generator's work between two suspensions. A frame goes by the position of its first run. Runs and codes
 * count from 1, and the number of runs so far is the recording's clock. */
typedef struct {
    uint32_t code;
    uint32_t within; /* the run that was going on in this thread, or 0 */
    uint32_t link;   /* a frame's first run names its latest, and the others name the first */
    uint32_t ended_at;
    uint32_t digest : 20; /* of what it gave */
    uint32_t heard : 12;  /* the last bits of how far the journal had come by then */
    uint16_t thread;
    uint8_t end;
    uint8_t is_resumption;
} Run;

typedef enum {
    ORDER_FOLLOW,  /* the steps of `frame`, with a peek at those in `numbers`, or else at the first few and the last */
    ORDER_GLANCE,  /* the arguments and results of the frames in `numbers`, between the times `frame` and `until` */
    ORDER_SCAN,    /* which frames from `frame` to `until`, of the codes in `numbers`, meet the condition in `text` */
    ORDER_EXECUTE, /* `text`, in `frame`, at a visit to some lines, or at its end if they are 0 */
} OrderKind;

typedef struct {
    uint32_t kind;
    uint32_t frame, until;
    uint32_t first_line, last_line, visit;
    uint32_t extra_ms; /* that it may take, beside the replay itself */
    uint32_t number_count;
    uint32_t numbers[ORDER_MOST_NUMBERS]; /* in rising order */
    char text[ORDER_TEXT_BYTES];
} Order;

typedef enum { STEP_ENTER, STEP_LINE, STEP_RAISE, STEP_YIELD, STEP_RESUME, STEP_RETURN, STEP_UNWIND } StepKind;

typedef struct {
    uint32_t kind : 4;
    uint32_t line : 28;
    uint32_t time;
} Step;

typedef enum { REPLAY_RUNNING, REPLAY_DONE, REPLAY_AT_THE_END, REPLAY_DIVERGED, REPLAY_UNCONFINED } ReplayEnd;
/* Why a replay that goes on may not be the original. The later are the graver. */
typedef enum { DOUBT_NONE, DOUBT_RACE, DOUBT_FILE, DOUBT_OUTPUT, DOUBT_RESULT, DOUBT_COUNT } Doubt;

typedef struct {
    uint32_t end;
    char detail[DETAIL_BYTES];
    uint32_t doubt, doubted_run;
    _Atomic uint32_t time, current_run;
    _Atomic uint64_t journal_at;
    _Atomic uint32_t is_peeking;
    uint32_t step_count, skipped_lines, hit_count, failed_conditions, visits;
    uint32_t has_executed, was_slow;
    uint32_t text_bytes;
    char spelling_type[DETAIL_BYTES]; /* whose `repr` a peek is in */
} Answer;

/* All that a replay may write. */
typedef struct {
    union {
        struct {
            Order order;
            char stalling_types[32 * DETAIL_BYTES]; /* a line each: their `repr` has hung or crashed */
            Answer answer;
        };
        char whole_pages[2 * RECORDING_ALIGNMENT];
    };
    char text[ANSWER_TEXT_BYTES]; /* a line of JSON for each peek */
    union {
        Step steps[ANSWER_MOST_STEPS];
        uint32_t hits[ANSWER_MOST_HITS];
    };
} ProbeDesk;
_Static_assert(sizeof(ProbeDesk) % RECORDING_ALIGNMENT == 0, "what follows is protected by the page");

typedef struct {
    ProbeDesk desk;
    uint32_t most_runs;
    _Atomic uint32_t wants_snapshot;
    _Atomic uint32_t is_closed; /* the program is about to be interrupted, which no replay could follow */
    _Atomic uint32_t time;      /* the next run's position */
    uint32_t code_count, name_bytes;
    _Atomic uint64_t journal_bytes;
    uint32_t is_full, journal_filled_at, was_displaced;
    _Atomic uint32_t untraced_processes;
    char waiting_in[DETAIL_BYTES]; /* the function that the first thread is blocked in, if any */

    RecordedCode codes[RECORDING_MOST_CODES];
    char names[RECORDING_NAME_BYTES];
    _Alignas(8) unsigned char journal[RECORDING_JOURNAL_BYTES];
    Run runs[];
} Recording;

static inline size_t recording_size(uint32_t most_runs) {
    return sizeof(Recording) + ((size_t)most_runs + 1) * sizeof(Run);
}

/* The first words on a connection to the engine. A claim is answered with the recording's descriptor, or not at all. A
 * snapshot then replays for each SNAPSHOT_GO, and answers with the replay's wait status. */
typedef struct {
    uint32_t is_snapshot;
    uint32_t time;
    uint64_t resident_bytes;
} Greeting;
enum { SNAPSHOT_GO = 'g', SNAPSHOT_CANCEL = 'c' };
