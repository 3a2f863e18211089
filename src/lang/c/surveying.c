/* The first run of a C project's tests. The user's command shows which test programs there are; each is then run on
 * its own, and what it covers between one line of results and the next is one test's. */
#include "base/clock.h"
#include "base/path.h"
#include "lang/c/c.h"
#include "lang/c/worker.h"

#include <string.h>
#include <unistd.h>

enum { MOST_PROGRAMS = 2000 };
/* About as long as a test is given before it counts as hung, at a few nanoseconds a turn. */
static const long TICKS_A_MILLISECOND = 200000;

typedef struct {
    DarnLogKind kind;
    Str bytes;
} LogEntry;

static bool next_entry(Str *log, LogEntry *out) {
    DarnLogEntry head;
    if (log->len < sizeof head)
        return false;
    memcpy(&head, log->data, sizeof head);
    Str rest = str_skip(*log, sizeof head);
    *out = (LogEntry){(DarnLogKind)head.kind, str_slice(rest, 0, MIN(head.bytes, rest.len))};
    *log = str_skip(rest, head.bytes);
    return true;
}

CRun c_first_run(const CWorker *worker, int64_t limit_ms) {
    int64_t spinning_ms = MIN(limit_ms, test_hang_ms(worker->bench.plan, 0, 3000));
    return (CRun){.state = {.fuel = spinning_ms * TICKS_A_MILLISECOND, .is_traced = true, .limit_ms = limit_ms}};
}

long c_note_run(const CWorker *worker, Arena *arena, const CRun *run, Survey *survey) {
    CShared *shared = worker->shared;
    TestStatus status = ending_status(&run->run.executed.ending);
    long last = run->state.last_hit;
    if (status >= TEST_CRASHED && last > 0 && (size_t)last <= shared->probes.count && !survey->evidence.frames.count) {
        const Place *place = &shared->probes.items[last - 1];
        LIST_PUSH(arena, &survey->evidence.frames, (Frame){.file = place->file, .line = place->line});
    }
    long ticks = status > TEST_CRASHED ? 0 : c_first_run(worker, run->state.limit_ms).state.fuel - run->state.fuel;
    shared->most_ticks = MAX(shared->most_ticks, ticks);
    return ticks;
}

void c_add_places(const CWorker *worker, Arena *arena, const Indexes *probes, Survey *survey, Indexes *out) {
    const Places *places = &worker->shared->probes;
    for (size_t i = 0; i < probes->count; i++) {
        if (probes->items[i] >= places->count)
            continue;
        const Place *place = &places->items[probes->items[i]];
        LIST_PUSH(arena, out, survey_place(arena, survey, place->file, place->line));
    }
}

static bool run_traced(CWorker *worker, Arena *arena, size_t program, CRun *run, Str *log, Error *err) {
    const TestPlan *plan = worker->bench.plan;
    const char *post = worker->bench.lane->sandbox.post;
    *run = c_first_run(worker, plan->test_ms ? plan->test_ms : plan->whole_ms / 2);
    c_take_hits(worker, arena);
    if (!folder_put_file(arena, post, DARN_LOG_FILE, (Str){0}, err) || !c_run_program(worker, arena, program, run, err))
        return false;
    *log = lane_read(arena, path_join(arena, post, DARN_LOG_FILE));
    return true;
}

static void add_logged_hits(Arena *arena, Str bytes, Indexes *probes) {
    for (uint32_t probe = 0; bytes.len >= sizeof probe; bytes = str_skip(bytes, sizeof probe)) {
        memcpy(&probe, bytes.data, sizeof probe);
        LIST_PUSH(arena, probes, probe);
    }
}

/* A test that no logged line names, as under CTest, is given all that the run covered. */
static void share_coverage(const CWorker *worker, Arena *arena, Str log, size_t first_test, Survey *survey) {
    Indexes all = {0};
    Indexes pending = {0};
    Test *next = &survey->tests.items[first_test];
    Test *whole = &survey->tests.items[survey->tests.count - 1];
    for (LogEntry entry; next_entry(&log, &entry);) {
        Reported reported;
        if (entry.kind == DARN_LOG_HITS)
            add_logged_hits(arena, entry.bytes, &pending);
        if (entry.kind != DARN_LOG_LINE || next == whole || !results_read_line(entry.bytes, &reported) ||
            !str_is(reported.name, next->name))
            continue;
        next->earlier = all;
        c_add_places(worker, arena, &pending, survey, &next->covered);
        c_add_places(worker, arena, &pending, survey, &all);
        pending.count = 0;
        next++;
    }
    Indexes left = c_take_hits(worker, arena);
    for (size_t i = 0; i < left.count; i++)
        LIST_PUSH(arena, &pending, left.items[i]);
    whole->earlier = all;
    c_add_places(worker, arena, &pending, survey, &whole->covered);
    c_add_places(worker, arena, &pending, survey, &all);
    for (; next < whole; next++)
        next->covered = all;
    if (whole->result.status <= TEST_FAILED)
        whole->covered = all;
}

static void add_tests(CWorker *worker, Arena *arena, size_t index, const CRun *run, Str log, Survey *survey) {
    TestProgram *program = &worker->shared->programs.items[index];
    program->first_test = survey->tests.count;
    program->surveyed = run->run.reports;
    program->ticks = c_note_run(worker, arena, run, survey);
    plain_add_tests(arena, &run->run, command_text(arena, program->argv), survey);
    share_coverage(worker, arena, log, program->first_test, survey);
}

static bool is_inherited(const char *variable) {
    static const char *const ours[] = {"_DARN_", "LD_PRELOAD=", "ASAN_OPTIONS=", "TMPDIR=", "PWD=", "MAKE", "MFLAGS="};
    for (size_t i = 0; i < COUNT(ours); i++)
        if (str_starts(str_from(variable), ours[i]))
            return true;
    for (char **own = environ; *own; own++)
        if (strcmp(*own, variable) == 0)
            return true;
    return false;
}

/* Only a test program's exit status is a verdict. Another's output may be what the command checks. */
static bool is_test_program(Str path) {
    static const char *const marks[] = {"test", "Test", "check", "spec"};
    for (size_t i = 0; i < COUNT(marks); i++)
        if (str_contains(path, str_from(marks[i])))
            return true;
    return false;
}

/* Paths are kept as the user has them, so that every lane can take them. */
static const char *next_text(Arena *arena, const Lane *lane, Str *bytes) {
    return str_replace_all(arena, str_cut(bytes, '\0'), str_from(lane->root), str_from(lane->sandbox.root)).data;
}

static bool read_program(Arena *arena, const Lane *lane, Str bytes, TestProgram *out) {
    const char *folder = next_text(arena, lane, &bytes);
    Strings words = {0};
    for (const char *word = next_text(arena, lane, &bytes); word[0]; word = next_text(arena, lane, &bytes))
        LIST_PUSH(arena, &words, word + 1);
    if (words.count == 0 || !path_within(folder, lane->sandbox.root))
        return false;
    Str name = str_replace_all(arena, str_from(words.items[0]), str_from(lane->sandbox.root), str_from(""));
    LIST_PUSH(arena, &words, NULL);
    *out = (TestProgram){.argv = words.items, .folder = path_relative(arena, folder, lane->sandbox.root)};
    while (bytes.len) {
        const char *variable = next_text(arena, lane, &bytes);
        if (!is_inherited(variable))
            LIST_PUSH(arena, &out->variables, variable);
    }
    return is_test_program(name) || is_test_program(str_from(out->folder));
}

static void find_programs(CWorker *worker, Arena *arena, Str log) {
    CShared *shared = worker->shared;
    for (LogEntry entry; next_entry(&log, &entry) && shared->programs.count < MOST_PROGRAMS;) {
        TestProgram program;
        if (entry.kind == DARN_LOG_START && read_program(arena, worker->bench.lane, entry.bytes, &program))
            LIST_PUSH(arena, &shared->programs, program);
    }
}

static bool has_failure(const Survey *survey) {
    for (size_t i = 0; i < survey->tests.count; i++)
        if (test_fails(survey->tests.items[i].result.status))
            return true;
    return false;
}

static bool survey_programs(CWorker *worker, Arena *arena, Survey *out, Error *err) {
    for (size_t i = 1; i < worker->shared->programs.count; i++) {
        CRun run;
        Str log;
        if (!run_traced(worker, arena, i, &run, &log, err))
            return false;
        add_tests(worker, arena, i, &run, log, out);
    }
    return true;
}

static bool was_built_since(Arena *arena, const Lane *lane, int64_t wall_ms) {
    enum { MOST_FILES = 1000000 };
    FolderEntries entries;
    Error ignored;
    folder_list(arena, lane->sandbox.copy, workspace_may_enter, MOST_FILES, &entries, &ignored);
    for (size_t i = 0; i < entries.count; i++) {
        const struct stat *status = &entries.items[i].status;
        if (S_ISREG(status->st_mode) && (status->st_mode & S_IXUSR) &&
            status->st_mtim.tv_sec * 1000 + status->st_mtim.tv_nsec / 1000000 > wall_ms)
            return true;
    }
    return false;
}

static bool survey_tests(CWorker *worker, Arena *arena, Survey *out, Error *err) {
    CShared *shared = worker->shared;
    int64_t built_ms = clock_wall_ms();
    CRun whole;
    Str log;
    if (!run_traced(worker, arena, 0, &whole, &log, err))
        return false;
    shared->command_builds = shared->command_builds || was_built_since(arena, worker->bench.lane, built_ms);
    if (worker->servers.items[0].is_refused && !worker->bench.plan->results) {
        find_programs(worker, arena, log);
        if (!survey_programs(worker, arena, out, err))
            return false;
    }
    if (has_failure(out)) {
        TestProgram *command = &shared->programs.items[0];
        command->first_test = out->tests.count;
        command->ticks = c_note_run(worker, arena, &whole, out);
        whole.run.reports.count = 0;
        plain_add_tests(arena, &whole.run, command_text(arena, command->argv), out);
        out->tests.items[command->first_test].is_last_check = true;
        return true;
    }
    *out = (Survey){0};
    if (shared->programs.count > 1 && !run_traced(worker, arena, 0, &whole, &log, err))
        return false;
    shared->programs.count = 1;
    add_tests(worker, arena, 0, &whole, log, out);
    return true;
}

bool c_survey(void *self, Arena *arena, Survey *out, Error *err) {
    CWorker *worker = self;
    bool is_built = false;
    if (!c_build_probed(worker, arena, &is_built, err))
        return false;
    if (!is_built)
        out->unfit = "the project does not build with probes in it";
    return !is_built || worker->bench.plan->cases || survey_tests(worker, arena, out, err);
}
