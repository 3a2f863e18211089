#include "suite/confirm.h"

#include "base/parallel.h"
#include "harness/plain.h"

enum { TRIES_IF_FLAKY = 8, STRICT_PATIENCE = 60, CASE_PATIENCE = 40 };

/* A build and a run of all the tests, in a lane of its own. */
typedef struct {
    const Suite *suite;
    Arena arena;
    Lane *lane;
    Strings variables; /* none for the user's commands as they are */
    int64_t limit_ms;  /* for the command */
    bool is_built;
    Str output; /* of the build if it failed, and otherwise of the command, or what is wrong with a case's */
    Confirmation result;
    Strings complaints;
    bool ok;
    Error err;
} Rehearsal;

static void note_complaints(Rehearsal *run, Str output) {
    const Runner *runner = run->suite->language->runner;
    for (const char *complaint; run->variables.count && (complaint = runner->next_complaint(&run->arena, &output));)
        LIST_PUSH(&run->arena, &run->complaints, complaint);
}

static void object(Rehearsal *run, const char *subject, const char *what, TestStatus status) {
    if (!run->result.objection)
        run->result = (Confirmation){str_format(&run->arena, "%s %s", subject, what), status == TEST_HUNG};
}

static bool run_case(Rehearsal *run, size_t index) {
    const Suite *suite = run->suite;
    const Case *own = &suite->cases.items[index];
    Execution execution = {.argv = suite->settings.plan.command, .variables = run->variables, .input = own->input};
    execution.keeps_errors_apart = true;
    execution.limit_ms = test_limit_ms(&suite->survey, index, run->variables.count ? STRICT_PATIENCE : CASE_PATIENCE);
    execution.limit_ms += suite->runner->start_ms;
    Executed done;
    if (!lane_execute(&run->arena, run->lane, &execution, &done, &run->err))
        return false;
    note_complaints(run, done.errors);
    Fed fed = {.status = ending_status(&done.ending), .output = done.output};
    TestResult result;
    if (!cases_grade(&(Grader){&suite->cases, run->lane, &run->arena, &(Map){0}}, own, &fed, &result, &run->err))
        return false;
    if (!test_fails(result.status) || run->result.objection)
        return true;
    const char *how = fed.status == TEST_PASSED ? cases_difference(&run->arena, &suite->cases, own, &fed)
                                                : ending_phrase(&run->arena, &done.ending);
    run->output = str_from(str_format(&run->arena, "%s fails: %s", own->name, how));
    object(run, own->name, test_status_phrase(result.status), result.status);
    return true;
}

static bool is_surveyed(const Survey *survey, Str name) {
    for (size_t i = 0; i < survey->tests.count; i++)
        if (test_counts(&survey->tests.items[i]) && str_is(name, survey->tests.items[i].name))
            return true;
    return false;
}

static void check_count(Rehearsal *run, Str output) {
    const Suite *suite = run->suite;
    const Runner *own = suite->language->runner;
    long count = own->count_tests ? own->count_tests(&suite->settings.plan, output) : -1;
    size_t expected = suite->runner == own ? suite_all_tests(suite, &run->arena).count : 1;
    if (count >= 0 && (size_t)count < expected)
        object(run, "the command", "ends before it has run all the tests", TEST_FAILED);
}

static bool run_command(Rehearsal *run) {
    const TestPlan *plan = &run->suite->settings.plan;
    Execution execution = {.argv = plan->command, .variables = run->variables, .limit_ms = run->limit_ms};
    TestRun done;
    if (!plain_test(&run->arena, run->lane, &execution, &done, &run->err))
        return false;
    note_complaints(run, done.executed.output);
    run->output = done.executed.output;
    run->result = (Confirmation){0};
    for (size_t i = 0; i < done.reports.count; i++) {
        const Reported *reported = &done.reports.items[i];
        if (test_fails(reported->status) && is_surveyed(&run->suite->survey, reported->name))
            object(run, str_copy(&run->arena, reported->name).data, "fails", reported->status);
    }
    const Ending *ending = &done.executed.ending;
    if (ending_status(ending) != TEST_PASSED)
        object(run, "the command", ending_phrase(&run->arena, ending), ending_status(ending));
    check_count(run, done.executed.output);
    return true;
}

static bool run_tests(Rehearsal *run) {
    const Suite *suite = run->suite;
    for (size_t i = 0; i < suite->cases.count && (run->variables.count || !run->result.objection); i++)
        if (!suite->survey.tests.items[i].is_flaky && !run_case(run, i))
            return false;
    size_t tries = suite_has_flaky(suite) && !run->variables.count ? TRIES_IF_FLAKY : 1;
    for (size_t i = 0; !suite->cases.count && i < tries && (i == 0 || run->result.objection); i++)
        if (!run_command(run))
            return false;
    return true;
}

static void rehearse(void *shared, size_t index) {
    Rehearsal *run = (Rehearsal *)shared + index;
    Executed built;
    run->ok = plain_build(&run->arena, run->lane, run->variables, &built, &run->err);
    run->is_built = run->ok && ending_status(&built.ending) == TEST_PASSED;
    if (run->is_built) {
        run->ok = run_tests(run);
    } else if (run->ok) {
        object(run, "the build", ending_phrase(&run->arena, &built.ending), TEST_FAILED);
        run->output = built.output;
    }
}

static bool prepare(Suite *suite, const Patch *patch, Rigour rigour, Rehearsal *run, Error *err) {
    const TestPlan *plan = &suite->settings.plan;
    *run = (Rehearsal){.suite = suite, .limit_ms = rigour.limit_ms ? rigour.limit_ms : plan->whole_ms};
    if (!lane_open(&run->arena, &suite->workspace, suite->language, &run->lane, err))
        return false;
    if (rigour.is_strict)
        run->variables = suite->language->runner->strict_environment(&run->arena, plan);
    /* Writing each source afresh has it built again, with the strict flags. */
    for (size_t i = 0; rigour.is_strict && i < plan->sources.count; i++) {
        Str text;
        if (!project_read_current(&run->arena, plan->project, plan->sources.items[i], &text, err) ||
            !lane_put(run->lane, plan->sources.items[i], text, err))
            return false;
    }
    for (size_t i = 0; i < patch->count; i++)
        if (!lane_put(run->lane, patch->items[i].file, patch_after(&run->arena, &patch->items[i]), err))
            return false;
    return true;
}

static bool carry_out(Rehearsal *runs, size_t count, Error *err) {
    parallel_run(count, rehearse, runs);
    for (size_t i = 0; i < count; i++) {
        if (!runs[i].ok) {
            *err = runs[i].err;
            return false;
        }
    }
    return true;
}

static bool weigh_complaints(Suite *suite, const Rehearsal *strict, Rehearsal *unpatched, Confirmation *out,
                             Error *err) {
    if (!strict->is_built)
        suite_note(suite, "the project does not build with sanitizers, so undefined behaviour was not looked for");
    if (strict->complaints.count == 0)
        return true;
    if (!prepare(suite, &(Patch){0}, (Rigour){true, strict->limit_ms}, unpatched, err) || !carry_out(unpatched, 1, err))
        return false;
    for (size_t i = 0; i < strict->complaints.count && !out->objection; i++)
        if (unpatched->is_built && !strings_contain(&unpatched->complaints, strict->complaints.items[i]))
            out->objection = str_format(suite->arena, "it has undefined behaviour (%s)", strict->complaints.items[i]);
    if (!out->objection)
        suite_note(suite, "the tests meet undefined behaviour with the patch, as without it (%s)",
                   strict->complaints.items[0]);
    return true;
}

bool suite_confirm(Suite *suite, const Patch *patch, Rigour rigour, Confirmation *out, Error *err) {
    enum { PLAIN, STRICT, STRICT_UNPATCHED, RUN_COUNT };
    Rehearsal runs[RUN_COUNT] = {0};
    bool is_strict = rigour.is_strict && suite->language->runner->strict_environment;
    bool ok = prepare(suite, patch, (Rigour){false, rigour.limit_ms}, &runs[PLAIN], err) &&
              (!is_strict || prepare(suite, patch, rigour, &runs[STRICT], err)) && carry_out(runs, 1 + is_strict, err);
    *out = runs[PLAIN].result;
    if (out->objection)
        out->objection = str_format(suite->arena, "on a clean copy, %s", out->objection);
    else if (ok && is_strict)
        ok = weigh_complaints(suite, &runs[STRICT], &runs[STRICT_UNPATCHED], out, err);
    for (size_t i = 0; i < RUN_COUNT; i++) {
        lane_close(runs[i].lane);
        arena_release(&runs[i].arena);
    }
    return ok;
}

Str suite_glimpse(Suite *suite, Arena *arena, const Patch *patch, int64_t limit_ms) {
    Rehearsal run;
    Error ignored;
    if (prepare(suite, patch, (Rigour){.limit_ms = limit_ms}, &run, &ignored))
        carry_out(&run, 1, &ignored);
    Str output = str_copy(arena, run.output);
    lane_close(run.lane);
    arena_release(&run.arena);
    return output;
}
