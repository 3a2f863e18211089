#include "issue/guard.h"

#include "base/text.h"

#include <stdlib.h>

static bool run_cases(Guard *guard, const Lane *lane, TestRun *out, Error *err) {
    const TestPlan *plan = &guard->settings.plan;
    for (const Case *own = guard->cases.items; own < guard->cases.items + guard->cases.count; own++) {
        Execution execution = {.argv = plan->command, .input = own->input, .keeps_errors_apart = true};
        execution.limit_ms = plan->test_ms ? plan->test_ms : plan->whole_ms;
        Executed done;
        TestResult result;
        if (!lane_execute(guard->arena, lane, &execution, &done, err))
            return false;
        Fed fed = {.status = ending_status(&done.ending), .output = done.output};
        if (!cases_grade(&(Grader){&guard->cases, lane, guard->arena, &(Map){0}}, own, &fed, &result, err))
            return false;
        LIST_PUSH(guard->arena, &out->reports, (Reported){str_from(own->name), result.status});
    }
    return true;
}

static bool run_command(const Guard *guard, const Lane *lane, TestRun *out, Error *err) {
    const TestPlan *plan = &guard->settings.plan;
    Execution execution = {.argv = plan->command, .limit_ms = plan->whole_ms};
    /* By itself pytest names no test that passes. A report that the command asks for takes this one's place. */
    const char *usual = getenv("PYTEST_ADDOPTS");
    LIST_PUSH(guard->arena, &execution.variables,
              str_format(guard->arena, "PYTEST_ADDOPTS=--junitxml=darn-tests.xml %s", usual ? usual : ""));
    return plain_test(guard->arena, lane, &execution, out, err);
}

static bool run(Guard *guard, const Patch *patch, TestRun *out, Error *err) {
    Arena *arena = guard->arena;
    Lane *lane = NULL;
    *out = (TestRun){0};
    bool ok = lane_open(arena, &guard->workspace, guard->language, &lane, err);
    for (size_t i = 0; ok && i < patch->count; i++)
        ok = lane_put(lane, patch->items[i].file, patch_after(arena, &patch->items[i]), err);
    ok = ok && plain_build(arena, lane, (Strings){0}, &out->executed, err);
    if (ok && ending_status(&out->executed.ending) == TEST_PASSED && guard->settings.plan.command[0])
        ok = guard->cases.count ? run_cases(guard, lane, out, err) : run_command(guard, lane, out, err);
    lane_close(lane);
    return ok;
}

static bool has_work(const Guard *guard) {
    return guard->settings.plan.command[0] || guard->settings.plan.build;
}

bool guard_open(Arena *arena, const SuiteSettings *settings, const Language *language, Guard *out, Error *err) {
    *out = (Guard){.arena = arena, .settings = *settings, .language = language};
    const TestPlan *plan = &out->settings.plan;
    if (!has_work(out))
        return true;
    if ((plan->cases && !cases_read(arena, plan->cases, settings->compare, &out->cases, err)) ||
        !workspace_open(arena, plan, settings->has_network, settings->memory_bytes, &out->workspace, err) ||
        !run(out, &(Patch){0}, &out->before, err))
        return false;
    for (size_t i = 0; i < out->before.reports.count; i++)
        out->passing += out->before.reports.items[i].status == TEST_PASSED;
    const char *failure = ending_phrase(arena, &out->before.executed.ending);
    if (out->passing || (!failure && !out->cases.count))
        return true;
    error_record(err, 0, "no test is seen to pass as the code is%s%s", failure ? ": the command " : "",
                 failure ? failure : "");
    return error_hint(err, "name tests that pass, or have the command write reports in JUnit's XML");
}

void guard_close(Guard *guard) {
    if (guard->workspace.scratch.path)
        workspace_close(&guard->workspace);
    cases_close(&guard->cases);
}

static Map statuses_of(Arena *arena, const Reports *reports) {
    Map statuses = {0};
    for (Reported *reported = reports->items; reported < reports->items + reports->count; reported++) {
        Reported **known = (Reported **)map_slot(arena, &statuses, reported->name);
        if (!*known || reported->status != TEST_PASSED)
            *known = reported;
    }
    return statuses;
}

static bool passes(const Map *statuses, Str name) {
    const Reported *reported = map_find(statuses, name);
    return reported && reported->status == TEST_PASSED;
}

/* What went well before, and goes well in neither of two runs. One failure may be a flaky test's. */
static const char *broken_in_both(const Guard *guard, const TestRun *first, const TestRun *second) {
    Arena *arena = guard->arena;
    const TestRun *before = &guard->before;
    Map statuses[] = {statuses_of(arena, &before->reports), statuses_of(arena, &first->reports),
                      statuses_of(arena, &second->reports)};
    for (const Reported *test = before->reports.items; test < before->reports.items + before->reports.count; test++)
        if (passes(&statuses[0], test->name) && !passes(&statuses[1], test->name) && !passes(&statuses[2], test->name))
            return str_format(arena, "it breaks %s", text_printable(arena, test->name));
    const char *failure = ending_phrase(arena, &second->executed.ending);
    if (failure && ending_phrase(arena, &first->executed.ending) && !ending_phrase(arena, &before->executed.ending))
        return str_format(arena, "with it the build or the tests' command %s", failure);
    return NULL;
}

bool guard_check(Guard *guard, const Patch *patch, const char **objection, Error *err) {
    const char **known = (const char **)map_slot(guard->arena, &guard->objections, patch_key(guard->arena, patch));
    if (!*known && has_work(guard)) {
        TestRun first;
        TestRun second;
        if (!run(guard, patch, &first, err))
            return false;
        const char *broken = broken_in_both(guard, &first, &first);
        if (broken && ending_status(&first.executed.ending) <= TEST_CRASHED) {
            if (!run(guard, patch, &second, err))
                return false;
            broken = broken_in_both(guard, &first, &second);
        }
        *known = broken ? broken : "";
    }
    *objection = *known && (*known)[0] ? *known : NULL;
    return true;
}

const char *guard_phrase(const Guard *guard) {
    if (!guard->settings.plan.command[0])
        return "none of the project's tests was run, since no command was given";
    if (guard->passing == 0)
        return "the project's tests still pass";
    return str_format(guard->arena, "the project's %zu passing test%s", guard->passing,
                      guard->passing == 1 ? " still passes" : "s still pass");
}
