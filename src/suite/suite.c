#include "suite/suite.h"

#include "base/clock.h"

#include <stdarg.h>
#include <stdio.h>

enum { MOST_TOLD_FAILURES = 8 };

void suite_note(const Suite *suite, const char *format, ...) {
    char text[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    strings_add_once(suite->arena, suite->notes, text);
}

bool suite_open(Arena *arena, const SuiteSettings *settings, Strings *notes, Suite *out, Error *err) {
    *out = (Suite){.arena = arena, .notes = notes, .settings = *settings};
    const TestPlan *plan = &out->settings.plan;
    if (plan->cases && !cases_read(arena, plan->cases, settings->compare, &out->cases, err))
        return false;
    if (!workspace_open(arena, plan, settings->has_network, settings->memory_bytes, &out->workspace, err))
        return false;
    if (out->workspace.fallback)
        suite_note(out, "the tests run under Landlock and seccomp, in a copy at another path (%s)",
                   out->workspace.fallback);
    return true;
}

void station_close(const Suite *suite, Station *station) {
    if (station->worker)
        suite->runner->close(station->worker);
    lane_close(station->lane);
    arena_release(&station->arena);
    *station = (Station){0};
}

bool station_restart(Suite *suite, Station *station, Error *err) {
    station_close(suite, station);
    if (!lane_open(&station->arena, &suite->workspace, suite->language, &station->lane, err))
        return false;
    Bench bench = {&suite->settings.plan, station->lane, &suite->survey, suite->shared};
    return suite->runner->open(&station->arena, &bench, &station->worker, err);
}

void suite_close(Suite *suite) {
    grammar_close(suite->shelf.grammar);
    for (size_t i = 0; i < suite->stations.count; i++)
        station_close(suite, &suite->stations.items[i]);
    workspace_close(&suite->workspace);
    cases_close(&suite->cases);
}

static bool run_cases(const Suite *suite, Station *station, const Job *job, Error *err) {
    bool ok = true;
    for (size_t i = 0; ok && !job_is_over(job, i); i++) {
        Arena scratch = {0};
        const Case *own = &suite->cases.items[job->tests.items[i]];
        Feeding feeding = {.variant = job->variant, .input = own->input, .patience = job->patience};
        feeding.limit_ms = test_limit_ms(&suite->survey, job->tests.items[i], job->patience);
        Fed fed;
        Grader grader = {&suite->cases, station->lane, &station->arena, &station->comparisons};
        ok = suite->runner->feed(station->worker, &scratch, &feeding, &fed, err) &&
             cases_grade(&grader, own, &fed, &job->results[i], err);
        arena_release(&scratch);
    }
    return ok;
}

bool station_run(const Suite *suite, Station *station, Arena *arena, Job *jobs, size_t count, Error *err) {
    if (!suite->cases.count)
        return count == 0 || suite->runner->run(station->worker, arena, jobs, count, err);
    for (size_t i = 0; i < count && (!jobs[i].is_rough || clock_left_ms(suite->settings.plan.deadline)); i++)
        if (!run_cases(suite, station, &jobs[i], err))
            return false;
    return true;
}

Job job_for(Arena *arena, size_t variant, Indexes tests, size_t tolerance, double patience) {
    return (Job){variant, tests, tolerance, patience, false, ARENA_NEW(arena, TestResult, tests.count)};
}

bool test_counts(const Test *test) {
    return !test->is_flaky && !test->is_last_check && test->result.status != TEST_SKIPPED;
}

bool test_is_routine(const Survey *survey, size_t test) {
    return test_counts(&survey->tests.items[test]) && (survey->needs_order || !survey->tests.items[test].is_slow);
}

bool suite_has_flaky(const Suite *suite) {
    for (size_t i = 0; i < suite->survey.tests.count; i++)
        if (suite->survey.tests.items[i].is_flaky)
            return true;
    return false;
}

Indexes suite_all_tests(const Suite *suite, Arena *arena) {
    Indexes tests = {0};
    for (size_t i = 0; i < suite->survey.tests.count; i++)
        if (test_counts(&suite->survey.tests.items[i]))
            LIST_PUSH(arena, &tests, i);
    return tests;
}

/* A worker that fails here is found out, and replaced, when it next gets patches. */
static const Facts *facts_of(void *self, const char *file) {
    Suite *suite = self;
    const Facts **known = map_find(&suite->facts, str_from(file));
    if (known || !clock_left_ms(suite->settings.plan.deadline))
        return known ? *known : NULL;
    known = ARENA_NEW(suite->arena, const Facts *, 1);
    *map_slot(suite->arena, &suite->facts, str_copy(suite->arena, str_from(file))) = known;
    const char *why_not = NULL;
    Error ignored;
    if (suite->runner->describe(suite->stations.items[0].worker, suite->arena, file, known, &why_not, &ignored) &&
        why_not)
        suite_note(suite, "%s", why_not);
    return *known;
}

Typing suite_typing(Suite *suite) {
    return (Typing){suite, suite->runner->describe ? facts_of : NULL};
}

static void add_to_spectrum(const Test *test, size_t mark, size_t *marks, Spectrum *spectrum) {
    bool fails = test_fails(test->result.status);
    spectrum->failed += fails;
    spectrum->passed += !fails;
    for (size_t i = 0; i < test->covered.count + (fails ? test->earlier.count : 0); i++) {
        bool is_own = i < test->covered.count;
        size_t place = is_own ? test->covered.items[i] : test->earlier.items[i - test->covered.count];
        if (marks[place] == mark)
            continue;
        marks[place] = mark;
        Covered *line = &spectrum->lines.items[place];
        line->failed += is_own && fails;
        line->passed += is_own && !fails;
        line->failed_later += !is_own;
    }
}

static void add_failures(const Suite *suite, Evidence *evidence) {
    for (size_t i = 0; i < MIN(suite->failing.count, MOST_TOLD_FAILURES); i++) {
        size_t index = suite->failing.items[i];
        const Test *test = &suite->survey.tests.items[index];
        FailingTest failure = {
            .test = test->name, .how = test_status_phrase(test->result.status), .call = test->call, .stop = test->stop};
        failure.detail = test->detail && test->detail[0] && test->result.status <= TEST_CRASHED ? test->detail : NULL;
        if (index < suite->cases.count) {
            failure.input = suite->cases.items[index].input;
            failure.expected = suite->cases.items[index].expected;
        }
        LIST_PUSH(suite->arena, &evidence->failures, failure);
    }
}

static void add_test_files(const Suite *suite, Evidence *evidence) {
    Map sources = {0};
    for (size_t i = 0; i < evidence->sources.count; i++)
        *map_slot(suite->arena, &sources, str_from(evidence->sources.items[i])) = evidence;
    const FolderEntries *entries = &suite->workspace.entries;
    for (const FolderEntry *entry = entries->items; entry < entries->items + entries->count; entry++) {
        const char *own = suite->language->test_extension;
        bool is_code = language_has_file(suite->language, entry->name) || (own && str_ends(str_from(entry->name), own));
        if (is_code && S_ISREG(entry->status.st_mode) && !workspace_lends(entry) &&
            !map_find(&sources, str_from(entry->name)))
            LIST_PUSH(suite->arena, &evidence->test_files, entry->name);
    }
}

Evidence suite_evidence(Suite *suite) {
    const Survey *survey = &suite->survey;
    Evidence evidence = survey->evidence;
    evidence.sources = suite->settings.plan.sources;
    add_failures(suite, &evidence);
    add_test_files(suite, &evidence);
    Spectrum *spectrum = &evidence.spectrum;
    for (size_t i = 0; i < survey->places.count; i++)
        LIST_PUSH(suite->arena, &spectrum->lines,
                  (Covered){.file = survey->places.items[i].file, .line = survey->places.items[i].line});
    size_t *marks = ARENA_NEW(suite->arena, size_t, survey->places.count);
    for (size_t i = 0; i < survey->tests.count; i++)
        if (test_counts(&survey->tests.items[i]))
            add_to_spectrum(&survey->tests.items[i], i + 1, marks, spectrum);
    size_t kept = 0;
    for (size_t i = 0; i < spectrum->lines.count; i++)
        if (spectrum->lines.items[i].failed || spectrum->lines.items[i].failed_later)
            spectrum->lines.items[kept++] = spectrum->lines.items[i];
    spectrum->lines.count = evidence.diagnostics.count ? 0 : kept;
    return evidence;
}
