#include "issue/attempt.h"

#include "base/clock.h"
#include "base/scratch.h"
#include "base/text.h"
#include "harness/results.h"

enum { USUAL_LIMIT_MS = 20000 };

SuiteSettings attempt_settings(Arena *arena, const SuiteSettings *usual, const Example *example) {
    SuiteSettings settings = *usual;
    TestPlan *plan = &settings.plan;
    const char **command = ARENA_NEW(arena, const char *, example->command.count + 1);
    for (size_t i = 0; i < example->command.count; i++)
        command[i] = example->command.items[i];
    plan->command = command;
    plan->build = example->build;
    plan->extras = example->files;
    plan->folder = ".";
    plan->cases = plan->results = settings.compare = NULL;
    return settings;
}

static const char *detail_of(Arena *arena, const Survey *survey, const Test *test) {
    const Evidence *evidence = &survey->evidence;
    if (evidence->exception)
        return str_format(arena, "%s: %s", evidence->exception->type, evidence->exception->message);
    if (survey->trouble)
        return survey->trouble;
    Str output = survey->output;
    CompilerError error;
    if (survey->is_broken && results_next_error(&output, &error))
        return text_valid(arena, error.message);
    return test->detail && test->detail[0] ? test->detail : test_status_phrase(test->result.status);
}

bool attempt_run(Arena *arena, const SuiteSettings *settings, const Languages *languages, ExampleRun *out, Error *err) {
    SuiteSettings alone = *settings;
    alone.jobs = 1;
    alone.plan.deadline = CLOCK_NEVER;
    alone.plan.test_ms = alone.plan.test_ms ? alone.plan.test_ms : USUAL_LIMIT_MS;
    Suite *suite = ARENA_NEW(arena, Suite, 1);
    Strings unwanted = {0};
    bool ok = suite_open(arena, &alone, &unwanted, suite, err) && suite_survey(suite, languages, err);
    if (ok) {
        const Survey *survey = &suite->survey;
        const Test *test = suite->failing.count ? &survey->tests.items[suite->failing.items[0]]
                                                : &(Test){.result.status = TEST_PASSED};
        *out = (ExampleRun){test->result.status, detail_of(arena, survey, test), survey->is_broken || survey->trouble,
                            suite_evidence(suite)};
    }
    suite_close(suite);
    return ok;
}

bool attempt_cover(Arena *arena, const SuiteSettings *settings, const Languages *languages, ExampleRun *out,
                   Error *err) {
    Scratch cases;
    if (!scratch_make(arena, &cases, err))
        return false;
    SuiteSettings failing = *settings;
    failing.plan.cases = cases.path;
    ExampleRun covered;
    bool ok = folder_put_file(arena, cases.path, "example.in", str_from(""), err) &&
              folder_put_file(arena, cases.path, "example.out", str_from("\x01 what no program prints\n"), err) &&
              attempt_run(arena, &failing, languages, &covered, err);
    if (ok)
        out->evidence.spectrum = covered.evidence.spectrum;
    scratch_remove(&cases);
    return ok;
}
