/* record.h: what is kept of one crash and one patch for it. */
#pragma once

#include "parts/candidate.h"

#include <stdint.h>

typedef enum { OUTCOME_DECLINED, OUTCOME_SUGGESTED, OUTCOME_HEALED, OUTCOME_COUNT } Outcome;
extern const char *const outcome_names[OUTCOME_COUNT];

/* The texts are untrusted. `file` and `function` are NULL if no frame was the project's. */
typedef struct {
    const char *type, *message;
    const char *file, *function;
    long line;
    const char *interpreter;
    long pid;
} CrashSummary;

typedef struct {
    int64_t id;      /* 0 until it is stored */
    int64_t seen_ms; /* when it last happened, by clock_wall_ms */
    long times;      /* how often the same crash has met the same patch and outcome */
    Outcome outcome;
    CrashSummary crash;
    const char *reason; /* why the program did not go on; NULL for a heal */

    /* The rest is zeroed for OUTCOME_DECLINED, which has no patch. */
    Patch patch;
    const char *generator, *summary;
    bool vouched;
    Level level;
    Verdict verdict;
    bool applied; /* `darn apply` has put it into the source */
} Record;
typedef LIST(Record) Records;
