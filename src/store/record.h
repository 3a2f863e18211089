/* record.h: what is kept of one crash and one patch for it. */
#pragma once

#include "parts/candidate.h"
#include "parts/evidence.h"
#include "parts/transcript.h"

#include <stdint.h>

typedef enum {
    OUTCOME_DECLINED,
    OUTCOME_SUGGESTED,
    OUTCOME_HEALED,
    OUTCOME_HELD,      /* the program waits for a person; the record is rewritten when that is over */
    OUTCOME_ENDED,     /* it was killed while it was held */
    OUTCOME_REPAIRED,  /* by `darn fix`: the crash is a failing test, and the verdict's `detail` the evidence */
    OUTCOME_SUSPENDED, /* it is held, on disk */
    OUTCOME_COUNT
} Outcome;
extern const char *const outcome_names[OUTCOME_COUNT];

/* The texts are untrusted. `file` and `function` are NULL if no frame was the project's. */
typedef struct {
    const char *type, *message;
    const char *file, *function;
    long line;
    const char *interpreter;
    long pid;
} CrashSummary;

/* One of the two is NULL, or both where nothing was tried. */
typedef struct {
    const char *source, *obstacle;
    Frame trace; /* of its call, on the code that crashed; not kept but in the backdrop. Its file is NULL if none */
} RegressionTest;

typedef struct {
    const char *name, *value;
} ShownValue;

/* A frame of a held program, as text. */
typedef struct {
    const char *file, *function, *code;
    long line;
    LIST(ShownValue) values;
} ShownFrame;
typedef LIST(ShownFrame) ShownFrames;

typedef LIST(int64_t) RecordIds;
bool record_ids_have(const RecordIds *ids, int64_t id);

typedef struct {
    int64_t id;      /* 0 until it is stored */
    int64_t seen_ms; /* when it last happened, by clock_wall_ms */
    long times;      /* how often the same crash has met the same patch and outcome */
    Outcome outcome;
    CrashSummary crash;
    const char *reason; /* why the program did not go on; NULL for a heal */

    RegressionTest test;
    Transcript transcript; /* of the search that it came from */
    const char *backdrop;  /* likewise, as backdrop_text gives it; or NULL */

    /* For a crash that was held. Such a record stands for that one time, and is never merged with a repeat. */
    const char *hold;   /* the name of its engine's socket, in the store */
    ShownFrames frames; /* innermost first */
    RecordIds choices;  /* the suggestions on offer, best first */

    /* The rest is zeroed unless the record has a patch. */
    Patch patch;
    const char *generator, *summary;
    const char *alarm; /* as in a Candidate */
    bool vouched;
    bool chosen; /* a person let the program go on with it */
    Level level;
    Verdict verdict;
    bool applied;    /* `darn apply` has put it into the source */
    bool remembered; /* by the store's word alone: see seals.h */
    bool withdrawn;  /* by `darn revert` */
} Record;
typedef LIST(Record) Records;

/* In memory or on disk. */
bool record_is_held(const Record *record);
bool record_has_patch(const Record *record);
