/* Builds always go through the user's own command, so each file gets its real flags, with a few of darn's after. */
#include "base/path.h"
#include "lang/c/c.h"
#include "lang/c/worker.h"

#include <string.h>

enum { MOST_ATTEMPTS = 5 };

/* The first is quick to build, and gives each variable that is not set the same poor value. Not all code, and not
 * every compiler, can take it. */
static const char *const flag_choices[] = {
    "-w -fPIC -O0 -g0 -pipe -ftrivial-auto-var-init=pattern -fuse-ld=gold",
    "-w -fPIC -O0 -g0 -pipe -ftrivial-auto-var-init=pattern",
    "-w -fPIC",
};

static bool build(CWorker *worker, Arena *arena, Executed *out, Error *err) {
    const TestPlan *plan = worker->bench.plan;
    c_stop_servers(worker);
    if (!plain_build(arena, worker->bench.lane, c_variables(arena, worker), out, err))
        return false;
    if (ending_status(&out->ending) != TEST_PASSED || !worker->shared->command_builds)
        return true;
    /* The tests run too, but with no fuel they soon end. Only a compiler's errors count. */
    CRun run = {.state.limit_ms = plan->whole_ms};
    if (!c_run_program(worker, arena, 0, &run, err))
        return false;
    *out = run.run.executed;
    Str output = out->output;
    bool has_failed =
        results_next_error(&output, &(CompilerError){0}) || str_contains(out->output, str_from("undefined reference"));
    out->ending = (Ending){.kind = ENDED_BY_EXIT, .code = has_failed};
    return true;
}

static bool put_probes(CWorker *worker, Error *err) {
    const SourceTexts *probed = &worker->shared->probed;
    for (size_t i = 0; i < probed->count; i++)
        if (!lane_put(worker->bench.lane, probed->items[i].file, probed->items[i].text, err))
            return false;
    worker->has_probes = true;
    return true;
}

bool c_build_probed(CWorker *worker, Arena *arena, bool *is_built, Error *err) {
    *is_built = false;
    for (size_t i = path_find_program(arena, "ld.gold") ? 0 : 1; i < COUNT(flag_choices) && !*is_built; i++) {
        Executed built;
        worker->shared->flags = flag_choices[i];
        if (!put_probes(worker, err) || !build(worker, arena, &built, err))
            return false;
        *is_built = ending_status(&built.ending) == TEST_PASSED;
        if (results_next_error(&built.output, &(CompilerError){0})) /* in the code, so no flag is to blame */
            return true;
    }
    return true;
}

static bool put_back(CWorker *worker, const char *file, Error *err) {
    const SourceTexts *probed = &worker->shared->probed;
    for (size_t i = 0; i < probed->count; i++)
        if (strcmp(probed->items[i].file, file) == 0)
            return lane_put(worker->bench.lane, file, probed->items[i].text, err);
    return lane_put(worker->bench.lane, file, shelf_get(&worker->shelf, file)->text, err);
}

static bool put_all_back(CWorker *worker, Error *err) {
    for (; worker->changed.count; worker->changed.count--)
        if (!put_back(worker, worker->changed.items[worker->changed.count - 1], err))
            return false;
    return worker->has_probes || put_probes(worker, err);
}

typedef struct {
    const Patch *const *patches;
    size_t count;
    Loading *loadings;
} Load;

static Str woven_text(CWorker *worker, Arena *arena, const Load *load, const SourceFile *source) {
    const FilePatch **parts = ARENA_NEW(arena, const FilePatch *, load->count);
    for (size_t i = 0; i < load->count; i++)
        parts[i] = load->loadings[i].is_loaded ? patch_find(load->patches[i], source->name) : NULL;
    if (load->count == 1 && parts[0])
        return weave_nothing(arena, patch_after(arena, parts[0]), worker->shared->prelude);
    return weave_variants(arena, source, worker->shared->prelude, parts, load->count);
}

static bool put_patches(CWorker *worker, Arena *arena, const Load *load, Error *err) {
    if (!put_all_back(worker, err))
        return false;
    for (size_t i = 0; i < load->count; i++) {
        for (size_t j = 0; j < load->patches[i]->count; j++) {
            const char *file = load->patches[i]->items[j].file;
            const SourceFile *source = shelf_get(&worker->shelf, file);
            if (!source)
                return error_set(err, "cannot read '%s'", file);
            if (strings_contain(&worker->changed, file))
                continue;
            LIST_PUSH(&worker->arena, &worker->changed, source->name);
            if (!lane_put(worker->bench.lane, file, woven_text(worker, arena, load, source), err))
                return false;
        }
    }
    return true;
}

/* False if the errors name none of the variants. */
static bool drop_refused(const Load *load, Str output) {
    bool has_dropped = false;
    for (CompilerError error; results_next_error(&output, &error);) {
        size_t variant = weave_variant_at(error.line);
        if (variant && variant <= load->count && load->loadings[variant - 1].is_loaded) {
            load->loadings[variant - 1].is_loaded = false;
            has_dropped = true;
        }
    }
    return has_dropped;
}

bool c_load(void *self, Arena *arena, const Patch *const *patches, size_t count, Loading *out, Error *err) {
    CWorker *worker = self;
    if (count == 0 && worker->has_probes && worker->changed.count == 0)
        return true;
    Load load = {patches, count, out};
    for (size_t i = 0; i < count; i++)
        out[i].is_loaded = true;
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        Executed built;
        if (!put_patches(worker, arena, &load, err) || !build(worker, arena, &built, err))
            return false;
        if (ending_status(&built.ending) == TEST_PASSED)
            return true;
        if (!drop_refused(&load, built.output))
            break;
    }
    for (size_t i = 0; i < count; i++)
        out[i] = (Loading){.is_crowded = out[i].is_loaded && count > 1};
    return true;
}
