/* remote.h: a worker that is a runtime in the sandbox, and that answers the messages of docs/protocol.md. */
#pragma once

#include "harness/lane.h"

#include <jansson.h>

/* Start one with its first three fields. */
typedef struct {
    Bench bench;
    const char *language; /* for messages */
    const char *absence;  /* what it means if the runtime never greets */
    Confined confined;
    int channel;
    bool has_greeted;
} Remote;

typedef enum { CHANNEL_APART, CHANNEL_AS_INPUT } ChannelPlace;

/* Starts the command, and sends it `start` with `fields`, which it takes, and the fields that every runtime gets. */
bool remote_start(Remote *remote, const Execution *execution, ChannelPlace place, json_t *fields, Error *err);
/* Ends it, if it runs. It can then be started again. */
void remote_stop(Remote *remote);

/* The reply, which the caller releases. It takes `fields`. Without a reply by the deadline the worker is stopped. */
json_t *remote_ask(Remote *remote, const char *type, json_t *fields, int64_t deadline, Error *err);

/* The fields of requests, each a new reference. */
json_t *remote_text(const char *text);
json_t *remote_patches(const Patch *const *patches, size_t count);
json_t *remote_test_names(const Survey *survey);
json_t *remote_feeding(const Feeding *feeding);
/* `setup_ms` is added to each test's limit. */
json_t *remote_job(const Remote *remote, const Job *job, int64_t setup_ms);

/* A part of a reply as JSON text, which any thread may read later. */
const char *remote_keep(Arena *arena, const json_t *value);

/* As a Runner's functions. The worker keeps the time, so none has a deadline. `remote_load` takes `fields`. */
bool remote_load(Remote *remote, Arena *arena, json_t *fields, size_t count, Loading *out, Error *err);
bool remote_run(Remote *remote, Job *jobs, size_t count, int64_t setup_ms, Error *err);
bool remote_feed(Remote *remote, Arena *arena, const Feeding *feeding, Fed *out, Error *err);
bool remote_explore(Remote *remote, Arena *arena, const Indexes *tests, size_t loaded, Probes *out, Error *err);
