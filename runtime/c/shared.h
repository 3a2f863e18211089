/* shared.h: what the engine and the library in a C program agree on. See docs/protocol.md. */
#pragma once

#include <stdint.h>

#define DARN_FLAGS_VARIABLE "_DARN_C_FLAGS" /* words to add to each compiler's command */
#define DARN_POST_VARIABLE "_DARN_C_POST"   /* the folder with the two files below */
#define DARN_SERVE_VARIABLE "_DARN_C_SERVE" /* the program, by its first word, that becomes a fork server */
#define DARN_STATE_FILE "state"
#define DARN_LOG_FILE "log"

enum { DARN_CHANNEL_FD = 100, DARN_MOST_OUTPUT_BYTES = 32 << 20 };

/* The head of the state file, which a byte for each probe follows. prelude.h knows these by position. */
typedef struct {
    long variant;
    long fuel;     /* turns of loops that are left */
    long last_hit; /* the probe, plus 1 */
    long probes;
    long is_traced;   /* then the log is written */
    long is_by_lines; /* output is flushed at each line, so that a crash loses none */
    long limit_ms;    /* for a fork of the server */
    long unused;
} DarnState;

typedef enum {
    DARN_LOG_START, /* a folder, words and an empty one, then variables: each ends with NUL */
    DARN_LOG_HITS,  /* the probes hit since the last such entry, as uint32_t */
    DARN_LOG_LINE,  /* a line of output */
} DarnLogKind;

typedef struct {
    uint32_t kind, bytes;
} DarnLogEntry;
