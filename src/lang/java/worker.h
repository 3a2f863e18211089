/* worker.h: what the files of the Java runner share. */
#pragma once

#include "lang/remote.h"
#include "parts/facts.h"

/* One JVM that the user's command ran tests in. A Maven build has one for each module. Its texts are JSON. */
typedef struct {
    const char *record; /* as the scout wrote it */
    const char *ledger; /* the survey's, or NULL */
    size_t first_test, test_count;
} Launch;

typedef struct JavaWorker JavaWorker;

typedef struct {
    const char *jar;          /* darn's runtime */
    const char *built;        /* a copy of the lane that the user's commands ran in */
    const char *scouted_lane; /* that lane's folder */
    Strings reported;         /* the tests in the build tool's reports */
    LIST(Launch) launches;
    size_t leading;           /* the launch of the first failing test */
    json_int_t most_steps;    /* of any case */
    LIST(JavaWorker *) early; /* those that were opened before the survey */
} JavaShared;

typedef struct {
    Remote remote;
    bool is_running, has_patches, has_ledger;
} Jvm;

struct JavaWorker {
    Bench bench;
    JavaShared *shared;
    Arena *arena;
    bool is_built;
    Jvm *jvms;       /* one for each launch, once there are any */
    json_t *patches; /* those last loaded */
};

/* runtime.c: compiles the runtime, unless the user's cache has it. NULL if it cannot. */
const char *java_runtime_jar(Arena *arena, const Bench *bench, Error *err);

/* scouting.c: runs the user's commands once, to fill in the shared launches. It may say that the runner is unfit. */
bool java_scout(JavaWorker *worker, Arena *arena, Survey *survey, Error *err);

/* jvms.c */
/* Where a lane's commands find the runtime. */
const char *java_lend_jar(Arena *arena, const JavaWorker *worker, Error *err);
/* It does not wait for the JVM. */
bool java_start(JavaWorker *worker, size_t launch, Error *err);
/* As remote_ask, of a JVM that is started if need be. One that has to be replaced afterwards is stopped. */
json_t *java_ask(JavaWorker *worker, size_t launch, const char *type, json_t *fields, Error *err);
/* Gives it the worker's patches. `out` may be NULL, and then one that has them is left alone. */
bool java_supply(JavaWorker *worker, size_t launch, Arena *arena, Loading *out, Error *err);
void java_stop(Jvm *jvm);

/* surveying.c */
bool java_survey(void *self, Arena *arena, Survey *out, Error *err);
/* `error` is set, and the facts are NULL, if darn cannot compile the file. */
bool java_describe(void *self, Arena *arena, const char *file, const Facts **out, const char **error, Error *err);

/* describing.c: NULL if the reply has none. */
const Facts *java_read_facts(Arena *arena, const json_t *reply);
