/* settings.h: the settings of one `darn run`, which travel through the program's environment to each engine. */
#pragma once

#include "model/settings.h"
#include "parts/parts.h"

#define SETTINGS_VARIABLE "_DARN_RUN"

typedef enum { ON_CRASH_HEAL, ON_CRASH_ASK, ON_CRASH_HOLD, ON_CRASH_SUGGEST, ON_CRASH_COUNT } OnCrash;
extern const char *const on_crash_names[ON_CRASH_COUNT];

enum { WAIT_USUAL = 0, WAIT_FOREVER = -1, HEALED_STATUS_NONE = -1 };

/* Every path is absolute. */
typedef struct {
    const char *engine;
    Project project;
    Strings generators; /* those that may run, by name */
    GivenDiffs given;
    const char *patch_file; /* or NULL */
    const char *store;      /* NULL for the usual one */
    Level confidence;
    OnCrash on_crash;
    bool heal_futures, repair_raises;
    int64_t budget_ms;
    int64_t loop_budget_ms; /* in its place, if that is less, while a server's event loop stands still */
    int64_t checkpoint_ms;  /* 0 for no checkpoints */
    int64_t fuzz_ms;        /* 0: until coverage stops growing */
    uint64_t seed;
    ModelSettings model;
    const char *notify; /* a shell command, or NULL */

    bool forgets;     /* its heals are not remembered, and it has none from earlier runs */
    Patch remembered; /* those, against the files on disk; only a runtime gets them */

    int64_t wait_ms;   /* for a person; or WAIT_USUAL, or WAIT_FOREVER */
    long max_heals;    /* without a person, over all processes */
    long max_repeats;  /* heals of one crash in one process, without a person */
    long max_searches; /* for one crash that is not healed, over all processes */

    const char *run;   /* names this run among all that share a store */
    long run_pid;      /* the process that `darn run` was */
    int healed_status; /* if there is one, `run_pid` stays behind to wait for the program */
} Settings;

Settings settings_default(void);
const char *settings_store_folder(Arena *arena, const Settings *settings);

/* How long a person is waited for, or WAIT_FOREVER. */
int64_t settings_wait_ms(const Settings *settings);

const char *settings_encode(Arena *arena, const Settings *settings);
/* Keys that are absent keep their defaults, and unknown ones are ignored. */
bool settings_decode(Arena *arena, Str text, Settings *out, Error *err);
