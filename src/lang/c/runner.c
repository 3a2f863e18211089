/* The C runner: hundreds of patches in one build, and a fork for each run. */
#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "lang/c/c.h"
#include "lang/c/worker.h"

#include <unistd.h>

enum { LEAST_FUEL = 20000, FUEL_FACTOR = 20, OWN_BUILD_COST = 150 };

static bool is_build_tool(const char *program) {
    static const char *const tools[] = {"make", "gmake", "ninja", "cmake", "meson", "sh", "bash"};
    return name_index(tools, COUNT(tools), path_base(program)) >= 0 || str_ends(str_from(program), ".sh");
}

static void add_probes(Arena *arena, const TestPlan *plan, const char *file, CShared *shared) {
    Arena scratch = {0};
    Str text;
    Error ignored;
    if (project_read_current(&scratch, plan->project, file, &text, &ignored)) {
        Str probed =
            weave_probes(arena, source_parse(&scratch, &c_grammar, file, text), shared->prelude, &shared->probes);
        if (probed.len)
            LIST_PUSH(arena, &shared->probed, (SourceText){file, probed});
    }
    arena_release(&scratch);
}

static void *begin(Arena *arena, const TestPlan *plan) {
    CShared *shared = ARENA_NEW(arena, CShared, 1);
    Error ignored;
    if ((!plan->build && (plan->cases || !is_build_tool(plan->command[0]))) ||
        !file_read(arena, path_join(arena, plan->runtimes, "c/prelude.h"), &shared->prelude, &ignored))
        return NULL;
    shared->command_builds = !plan->build;
    LIST_PUSH(arena, &shared->programs, (TestProgram){.argv = plan->command});
    for (size_t i = 0; i < plan->sources.count; i++)
        add_probes(arena, plan, plan->sources.items[i], shared);
    return shared->probes.count ? shared : NULL;
}

static bool open_worker(Arena *arena, const Bench *bench, void **out, Error *err) {
    CWorker *worker = ARENA_NEW(arena, CWorker, 1);
    *worker = (CWorker){.bench = *bench, .shared = bench->shared};
    worker->shelf = (Shelf){.arena = &worker->arena, .project = bench->plan->project, .grammar = &c_grammar};
    *out = worker;
    return c_open_state(worker, err);
}

static void close_worker(void *self) {
    CWorker *worker = self;
    c_stop_servers(worker);
    if (worker->state >= 0)
        close(worker->state);
    arena_release(&worker->arena);
}

static double cost(Shelf *shelf, const Patch *patch) {
    for (size_t i = 0; i < patch->count; i++) {
        const SourceFile *source = shelf_get(shelf, patch->items[i].file);
        bool is_c = language_has_file(&lang_c, patch->items[i].file);
        if (!source || !is_c || !weave_can_take(source, &patch->items[i]))
            return OWN_BUILD_COST;
    }
    return 1;
}

static long fuel_for(long ticks, double patience) {
    return (long)((double)(LEAST_FUEL + ticks * FUEL_FACTOR) * patience * patience);
}

static size_t program_of(const CShared *shared, size_t test) {
    for (size_t i = 0;; i++) {
        const TestProgram *program = &shared->programs.items[i];
        if (program->first_test <= test && test <= program->first_test + program->surveyed.count)
            return i;
    }
}

static bool run_job(CWorker *worker, Arena *arena, const Job *job, Error *err) {
    const CShared *shared = worker->shared;
    const TestResult **results = ARENA_NEW(arena, const TestResult *, shared->programs.count);
    for (size_t i = 0; !job_is_over(job, i); i++) {
        size_t test = job->tests.items[i];
        size_t index = program_of(shared, test);
        const TestProgram *program = &shared->programs.items[index];
        if (!results[index]) {
            CRun run = {.state.variant = (long)job->variant};
            run.state.fuel = fuel_for(index ? program->ticks : shared->most_ticks, job->patience);
            run.state.limit_ms = test_limit_ms(worker->bench.survey, test, job->patience);
            if (!c_run_program(worker, arena, index, &run, err))
                return false;
            results[index] = plain_results(arena, &run.run, &program->surveyed);
        }
        job->results[i] = results[index][test - program->first_test];
    }
    return true;
}

static bool run(void *self, Arena *arena, Job *jobs, size_t count, Error *err) {
    (void)arena;
    CWorker *worker = self;
    bool ok = true;
    for (size_t i = 0; ok && i < count && (!jobs[i].is_rough || clock_left_ms(worker->bench.plan->deadline)); i++) {
        Arena scratch = {0};
        ok = run_job(worker, &scratch, &jobs[i], err);
        arena_release(&scratch);
    }
    return ok;
}

static bool feed(void *self, Arena *arena, const Feeding *feeding, Fed *out, Error *err) {
    CWorker *worker = self;
    CRun run = c_first_run(worker, feeding->limit_ms);
    run.input = feeding->input;
    run.state.variant = (long)feeding->variant;
    if (feeding->patience > 0)
        run.state.fuel = fuel_for(worker->shared->most_ticks, feeding->patience);
    if (!c_run_program(worker, arena, 0, &run, err))
        return false;
    const Executed *executed = &run.run.executed;
    *out = (Fed){ending_status(&executed->ending), ending_phrase(arena, &executed->ending), executed->output, {0}};
    if (feeding->survey) {
        Indexes hits = c_take_hits(worker, arena);
        c_add_places(worker, arena, &hits, feeding->survey, &out->covered);
        c_note_run(worker, arena, &run, feeding->survey);
    }
    return true;
}

const Runner c_runner = {
    .name = "c",
    .most_loaded = 500,
    .alters_code = true,
    .begin = begin,
    .open = open_worker,
    .close = close_worker,
    .survey = c_survey,
    .cost = cost,
    .load = c_load,
    .run = run,
    .feed = feed,
    .strict_environment = c_strict_environment,
    .next_complaint = c_next_complaint,
};
