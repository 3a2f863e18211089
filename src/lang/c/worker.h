/* worker.h: what the files of the C runner share. */
#pragma once

#include "c/shared.h"
#include "harness/plain.h"
#include "lang/c/weave.h"

/* Something to run: a test program that the user's command started, or that command itself. */
typedef struct {
    const char *const *argv;
    const char *folder; /* from the root; NULL for the user's */
    Strings variables;  /* those that the command gave it */
    Reports surveyed;
    size_t first_test; /* in the survey */
    long ticks;        /* turns of loops in the survey; 0 if it hung */
} TestProgram;

typedef struct {
    Str prelude;
    SourceTexts probed; /* what the lanes have in place of these sources */
    Places probes;
    const char *flags;
    bool command_builds; /* the test command compiles something that --build does not */
    LIST(TestProgram) programs;
    long most_ticks; /* of any run that ended */
} CShared;

typedef struct {
    Confined confined;
    int channel, input, output;
    bool is_refused; /* the program is not one that has the prelude */
} Server;

typedef struct {
    Bench bench;
    CShared *shared;
    Arena arena; /* for its whole life */
    Shelf shelf;
    int state;
    bool has_probes;
    Strings changed;      /* files that are not as `probed` has them */
    LIST(Server) servers; /* one for each program */
} CWorker;

/* building.c */
bool c_build_probed(CWorker *worker, Arena *arena, bool *is_built, Error *err);
bool c_load(void *self, Arena *arena, const Patch *const *patches, size_t count, Loading *out, Error *err);

/* running.c */
typedef struct {
    DarnState state; /* as it starts, and as it was left */
    Str input;
    TestRun run;
} CRun;
bool c_open_state(CWorker *worker, Error *err);
Strings c_variables(Arena *arena, const CWorker *worker);
bool c_run_program(CWorker *worker, Arena *arena, size_t program, CRun *run, Error *err);
/* A new build needs new servers. */
void c_stop_servers(CWorker *worker);
/* The probes that were hit and not logged, which it clears. */
Indexes c_take_hits(const CWorker *worker, Arena *arena);

/* surveying.c */
bool c_survey(void *self, Arena *arena, Survey *out, Error *err);
/* A run with no patch, which is given all the fuel that a program that ends could need. */
CRun c_first_run(const CWorker *worker, int64_t limit_ms);
/* Takes in a traced run: the fuel that it needed, and the place of a crash. Gives the turns that its loops made. */
long c_note_run(const CWorker *worker, Arena *arena, const CRun *run, Survey *survey);
/* Adds the places of probes to `out`. */
void c_add_places(const CWorker *worker, Arena *arena, const Indexes *probes, Survey *survey, Indexes *out);
