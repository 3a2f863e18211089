/* settings.h: the settings of one `darn run`, which travel through the program's environment to each engine. */
#pragma once

#include "parts/parts.h"

#define SETTINGS_VARIABLE "_DARN_RUN"

typedef enum { ON_CRASH_HEAL, ON_CRASH_SUGGEST, ON_CRASH_COUNT } OnCrash;
extern const char *const on_crash_names[ON_CRASH_COUNT];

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
    int64_t fuzz_ms; /* 0: until coverage stops growing */
    uint64_t seed;
} Settings;

Settings settings_default(void);
const char *settings_store_folder(Arena *arena, const Settings *settings);

const char *settings_encode(Arena *arena, const Settings *settings);
/* Keys that are absent keep their defaults, and unknown ones are ignored. */
bool settings_decode(Arena *arena, Str text, Settings *out, Error *err);
