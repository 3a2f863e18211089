#include "lang/prolog/worker.h"

#include "base/clock.h"
#include "base/path.h"
#include "lang/prolog/prolog.h"
#include "lang/replies.h"

#include <stdlib.h>

/* A stand-in named swipl adds the worker to the real one's options, whether the command is swipl or only runs it. */
static bool start(Remote *remote, const char *swipl, Error *err) {
    Arena scratch = {0};
    const TestPlan *plan = remote->bench.plan;
    const char *folder = path_join(&scratch, plan->runtimes, "prolog/bin");
    Strings words = {0};
    for (const char *const *word = plan->command; *word; word++)
        LIST_PUSH(&scratch, &words, *word);
    LIST_PUSH(&scratch, &words, NULL);
    Execution execution = {.argv = words.items};
    LIST_PUSH(&scratch, &execution.variables, str_format(&scratch, "_DARN_SWIPL=%s", swipl));
    const char *path = getenv("PATH");
    if (prolog_is_command(plan->command))
        words.items[0] = path_join(&scratch, folder, "swipl");
    else
        LIST_PUSH(&scratch, &execution.variables, str_format(&scratch, "PATH=%s:%s", folder, path ? path : ""));
    bool ok = remote_start(remote, &execution, CHANNEL_APART, json_object(), err);
    arena_release(&scratch);
    return ok;
}

bool worker_open(Arena *arena, const Bench *bench, void **out, Error *err) {
    Worker *worker = ARENA_NEW(arena, Worker, 1);
    worker->warm = (Remote){
        .bench = *bench, .language = "Prolog", .absence = "the command does not start swipl where darn can reach"};
    worker->fresh = worker->warm;
    worker->shared = bench->shared;
    *out = worker;
    return !worker->shared->swipl || start(&worker->warm, worker->shared->swipl, err);
}

static void forget_variants(Worker *worker) {
    remote_stop(&worker->fresh);
    arena_release(&worker->held);
    worker->restarted = NULL;
    worker->variants = 0;
    worker->fresh_variant = UNPATCHED;
}

int64_t worker_deadline(const Worker *worker) {
    enum { WHOLE_RUNS_IN_A_REQUEST = 4 };
    return clock_now_ms() + worker->warm.bench.plan->whole_ms * WHOLE_RUNS_IN_A_REQUEST;
}

bool worker_revive(Worker *worker, Error *err) {
    forget_variants(worker);
    return start(&worker->warm, worker->shared->swipl, err);
}

void worker_close(void *self) {
    Worker *worker = self;
    forget_variants(worker);
    remote_stop(&worker->warm);
}

bool worker_load(void *self, Arena *arena, const Patch *const *patches, size_t count, Loading *out, Error *err) {
    Worker *worker = self;
    forget_variants(worker);
    json_t *fields = json_pack("{s:o, s:b}", "patches", remote_patches(patches, count), "is_broken",
                               worker->warm.bench.survey->is_broken);
    json_t *reply = remote_ask(&worker->warm, "load", fields, worker_deadline(worker), err);
    if (!reply)
        return false;
    reply_read_loadings(arena, reply, out, count);
    worker->variants = count + 1;
    worker->restarted = ARENA_NEW(&worker->held, const Patch *, worker->variants);
    size_t i = 0;
    const json_t *number = NULL;
    json_array_foreach(json_object_get(reply, "restarts"), i, number) {
        size_t variant = (size_t)json_integer_value(number);
        if (variant != UNPATCHED && variant <= count)
            worker->restarted[variant] = patches[variant - 1];
    }
    json_decref(reply);
    return true;
}

bool worker_needs_restart(const Worker *worker, size_t variant) {
    return variant < worker->variants && worker->restarted[variant];
}

static bool place(const Lane *lane, const Patch *patch, bool is_patched, Error *err) {
    Arena scratch = {0};
    bool ok = true;
    for (const FilePatch *part = patch->items; ok && part < patch->items + patch->count; part++)
        ok = lane_put(lane, part->file, is_patched ? patch_after(&scratch, part) : part->before, err);
    arena_release(&scratch);
    return ok;
}

/* The lane has the patched files only while they are being loaded. */
static bool restart(Worker *worker, size_t variant, Error *err) {
    const Bench *bench = &worker->fresh.bench;
    const Patch *patch = worker->restarted[variant];
    remote_stop(&worker->fresh);
    if (!place(bench->lane, patch, true, err) || !start(&worker->fresh, worker->shared->swipl, err))
        return false;
    Error ignored;
    json_t *reply =
        remote_ask(&worker->fresh, "ready", json_object(), clock_now_ms() + bench->plan->whole_ms, &ignored);
    worker->fresh_variant = variant;
    worker->is_fresh_ready = json_is_true(json_object_get(reply, "is_ready"));
    json_decref(reply);
    return place(bench->lane, patch, false, err);
}

bool worker_host(Worker *worker, size_t variant, Host *out, Error *err) {
    if (!worker_needs_restart(worker, variant)) {
        *out = (Host){&worker->warm, variant};
        return true;
    }
    if (worker->fresh_variant != variant && !restart(worker, variant, err))
        return false;
    *out = (Host){worker->is_fresh_ready ? &worker->fresh : NULL, UNPATCHED};
    return true;
}
