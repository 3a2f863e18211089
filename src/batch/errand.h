/* errand.h: judging one submission, in a process of its own, on a copy with the teacher's tests laid over it. */
#pragma once

#include "base/map.h"
#include "base/seclusion.h"
#include "batch/bundle.h"
#include "report/entry.h"

typedef struct Errand Errand;

/* Runs `darn fix` with the caller's flags and the submission's own, and with what the errand adds to them. */
typedef struct {
    void *self;
    bool (*run)(void *self, Arena *arena, const Errand *errand, Mending *out, HintLevel *level, Error *err);
} Mender;

/* What holds for all submissions alike. */
typedef struct {
    Mender mender;
    const Bundle *tests; /* the teacher's; or NULL */
    bool is_trusted;
    Seclusion seclusion; /* unless it is trusted */
    size_t workers;      /* for one submission */
    int64_t most_ms;     /* likewise, after which its process is killed */
} Terms;

struct Errand {
    const Terms *terms;
    const Submission *submission;
    bool only_tests;
    const char *ingredients; /* a folder of passing submissions; or NULL */
    Map favour;

    /* These are set for the mender. */
    const char *root;
    Strings excludes;
    Listener listener;
};

/* False, with the reason, unless code that is not trusted can be confined here. */
bool errand_can_confine(Arena *arena, Error *err);
/* The submission's files that count: with the teacher's tests, not its own. */
bool errand_read(Arena *arena, const Terms *terms, const Submission *submission, Bundle *out, Error *err);
/* For a fork with one thread, which it changes for good. `folder` is empty, and its own. The entry has no name yet. */
json_t *errand_run(Arena *arena, Errand errand, const char *folder);
