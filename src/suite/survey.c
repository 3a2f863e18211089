/* The first run of the tests: which language and runner serve, and which tests fail. */
#include "base/clock.h"
#include "base/interrupt.h"
#include "harness/plain.h"
#include "suite/confirm.h"
#include "suite/steady.h"

#include <string.h>

enum { LEAST_CASE_HANG_MS = 1000, LATER_HANG_DIVISOR = 10, MOST_MISMATCHES = 8, MOST_MISMATCH_BYTES = 1 << 16 };

static bool is_written_in(const Suite *suite, const Language *language, const char *file) {
    if (!language->recognises)
        return true;
    Arena scratch = {0};
    Str text;
    Error ignored;
    bool is_own = project_read_current(&scratch, suite->settings.plan.project, file, &text, &ignored) &&
                  language->recognises(text);
    arena_release(&scratch);
    return is_own;
}

static Strings sources_in(const Suite *suite, const Language *language) {
    const FolderEntries *entries = &suite->workspace.entries;
    Strings sources = {0};
    for (const FolderEntry *entry = entries->items; entry < entries->items + entries->count; entry++) {
        Error ignored;
        bool is_generated = strstr(entry->name, "CMakeFiles/") != NULL;
        if (!S_ISREG(entry->status.st_mode) || !language_has_file(language, entry->name) || is_generated ||
            !project_may_patch(suite->arena, suite->settings.plan.project, entry->name, &ignored))
            continue;
        if (entry->status.st_size > SHELF_MOST_BYTES)
            suite_note(suite, "%s is larger than %d MiB, and is not patched", entry->name, SHELF_MOST_MIB);
        else if (is_written_in(suite, language, entry->name))
            LIST_PUSH(suite->arena, &sources, entry->name);
    }
    return sources;
}

static bool add_case(Suite *suite, const Case *own, int64_t limit_ms, Error *err) {
    Arena *arena = suite->arena;
    Station *station = &suite->stations.items[0];
    Survey *survey = &suite->survey;
    Test test = {.name = own->name, .result.status = TEST_CRASHED};
    if (!survey->is_broken) {
        Feeding feeding = {.input = own->input, .limit_ms = limit_ms, .survey = survey};
        Grader grader = {&suite->cases, station->lane, &station->arena, &station->comparisons};
        Fed fed;
        double start = clock_precise_ms();
        if (!suite->runner->feed(station->worker, arena, &feeding, &fed, err))
            return false;
        test.ms = clock_precise_ms() - start;
        test.covered = fed.covered;
        if (!cases_grade(&grader, own, &fed, &test.result, err))
            return false;
        if (test_fails(test.result.status))
            test.detail = cases_difference(arena, &suite->cases, own, &fed);
        if (cases_lacks_line_end(&suite->cases, own, &fed))
            suite_note(suite, "the program ends its last line, and a .out file does not; --compare=blanks allows that");
        if (test.result.status == TEST_FAILED && survey->evidence.mismatches.count < MOST_MISMATCHES &&
            own->expected.len + fed.output.len < MOST_MISMATCH_BYTES)
            LIST_PUSH(arena, &survey->evidence.mismatches,
                      (Mismatch){cases_essence(arena, &(Cases){0}, own->expected), fed.output});
    }
    LIST_PUSH(arena, &survey->tests, test);
    return true;
}

/* Once one case has hung, the next that seems to is given less time. */
static bool add_cases(Suite *suite, Error *err) {
    const TestPlan *plan = &suite->settings.plan;
    double slowest = 0;
    bool has_hung = false;
    for (size_t i = 0; i < suite->cases.count; i++) {
        int64_t limit_ms = test_hang_ms(plan, slowest, i ? LEAST_CASE_HANG_MS : plan->whole_ms / LATER_HANG_DIVISOR);
        if (!add_case(suite, &suite->cases.items[i],
                      has_hung && !plan->test_ms ? limit_ms / LATER_HANG_DIVISOR : limit_ms, err))
            return false;
        const Test *test = &suite->survey.tests.items[i];
        has_hung = has_hung || test->result.status == TEST_HUNG;
        slowest = MAX(slowest, test->result.status <= TEST_CRASHED ? test->ms : 0);
    }
    return true;
}

static void close_stations(Suite *suite) {
    for (size_t i = 0; i < suite->stations.count; i++)
        station_close(suite, &suite->stations.items[i]);
}

static bool try_runner(Suite *suite, const Language *language, const Runner *runner, Error *err) {
    Arena *arena = suite->arena;
    close_stations(suite);
    suite->language = language;
    suite->runner = runner;
    suite->settings.plan.sources = sources_in(suite, language);
    grammar_close(suite->shelf.grammar);
    suite->shelf = (Shelf){.arena = arena, .project = suite->settings.plan.project};
    suite->shelf.grammar = language_grammar(arena, language, &suite->settings.plan);
    suite->survey = (Survey){0};
    suite->reaches = suite->facts = (Map){0};
    suite->shared = runner->begin(arena, &suite->settings.plan);
    if (!suite->shared) {
        suite->survey.unfit = "";
        return true;
    }
    for (size_t i = 0; i < suite->stations.count; i++)
        if (!station_restart(suite, &suite->stations.items[i], err))
            return false;
    return runner->survey(suite->stations.items[0].worker, arena, &suite->survey, err) &&
           (suite->survey.unfit || suite->survey.trouble || add_cases(suite, err));
}

static size_t count_failures(const Survey *survey, TestStatus least) {
    size_t count = 0;
    for (size_t i = 0; i < survey->tests.count; i++)
        count += survey->tests.items[i].result.status >= least;
    return count;
}

/* Where a warm runner sees no failure, or no code behind one, the plain command may know better. */
static bool check_runner(Suite *suite, Error *err) {
    Survey *survey = &suite->survey;
    if (survey->unfit || survey->trouble || survey->has_no_tests || survey->evidence.diagnostics.count)
        return true;
    if (count_failures(survey, TEST_FAILED) == 0) {
        survey->unfit = "";
    } else if (survey->places.count == 0) {
        survey->unfit =
            survey->is_broken ? "" : "the failing tests run none of the project's code in their own process";
    } else if (suite->runner->alters_code && count_failures(survey, TEST_HUNG) == 0) {
        Confirmation control;
        if (!suite_confirm(suite, &(Patch){0}, (Rigour){0}, &control, err))
            return false;
        if (!control.objection) {
            if (suite->runner->strict_environment)
                suite_note(suite,
                           "the tests fail only if variables that are never set hold another value than they do now");
            survey->unfit = "";
        }
    }
    return true;
}

typedef struct {
    const Language *language;
    size_t sources;
} Contender;

static int most_sources_first(const void *left, const void *right) {
    return ORDER(((const Contender *)right)->sources, ((const Contender *)left)->sources);
}

static bool choose_runner(Suite *suite, const Languages *languages, Error *err) {
    LIST(Contender) contenders = {0};
    for (size_t i = 0; i < languages->count; i++) {
        Contender contender = {languages->items[i], sources_in(suite, languages->items[i]).count};
        if (contender.sources)
            LIST_PUSH(suite->arena, &contenders, contender);
    }
    if (contenders.count == 0) {
        error_record(err, 0, "'%s' has no source that darn may patch", suite->settings.plan.project->root);
        return error_hint(err, "tests, and whatever --exclude matches, are never patched");
    }
    LIST_SORT(&contenders, most_sources_first);
    const Language *language = contenders.items[0].language;
    const char *reason = "";
    Survey warm = {0};
    bool is_doubted = false;
    for (size_t i = 0; i < contenders.count; i++) {
        const Language *next = contenders.items[i].language;
        if (!try_runner(suite, next, next->runner, err) || !check_runner(suite, err))
            return false;
        if (interrupt_is_pending())
            return error_set(err, "interrupted");
        if (!suite->survey.unfit)
            return true;
        if (suite->shared && !reason[0]) {
            language = next;
            reason = suite->survey.unfit;
            warm = suite->survey;
            is_doubted = !next->runner->alters_code && count_failures(&warm, TEST_FAILED);
        }
    }
    if (!try_runner(suite, language, &runner_plain, err))
        return false;
    suite->survey.tests_seen = warm.tests.count;
    suite->survey.is_doubted = is_doubted;
    suite->survey.is_broken = suite->survey.is_broken || warm.is_broken;
    if (!suite->survey.is_broken && count_failures(&suite->survey, TEST_FAILED))
        suite_note(suite, "each patch needs a whole run of the command, and there is no coverage to go by%s%s",
                   reason[0] ? ": " : "", reason);
    return true;
}

bool suite_survey(Suite *suite, const Languages *languages, Error *err) {
    while (suite->stations.count < suite->settings.jobs)
        LIST_PUSH(suite->arena, &suite->stations, (Station){0});
    if (!choose_runner(suite, languages, err))
        return false;
    for (size_t i = 0; i < suite->survey.notes.count; i++)
        suite_note(suite, "%s", suite->survey.notes.items[i]);
    return suite->survey.trouble || steady_sort_out(suite, err);
}
