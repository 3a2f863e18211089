#include "base/interrupt.h"
#include "base/path.h"
#include "batch/slurm.h"
#include "cli/batch_flags.h"
#include "cli/judging.h"
#include "cli/progress.h"
#include "cli/publishing.h"
#include "cli/testing.h"
#include "report/json.h"
#include "report/page.h"
#include "report/tally.h"

#include <errno.h>
#include <string.h>

enum { SUBMISSIONS_A_SHARD = 100, USUAL_MOST_SHARDS = 64 };

static bool check_flags(Arena *arena, const Options *options, Error *err) {
    const BatchOptions *batch = &options->batch;
    if (options->operands_before_dashes == 0 || !batch->out) {
        error_record(err, 0, "there is no %s", batch->out ? "folder of submissions" : "--out for the results");
        return error_hint(err, "as in: darn batch class --out=results.jsonl -- python3 -m pytest");
    }
    if (options->operands_before_dashes > 1)
        return error_set(err, "unexpected argument '%s'; the command comes after '--'", options->operands.items[1]);
    for (size_t i = 0; i < FORMAT_COUNT; i++)
        if (batch->documents[i] && strcmp(batch->documents[i], batch->out) == 0)
            return error_set(err, "--%s names the same file as --out", format_names[i]);
    if (batch->uses_slurm && flags_has(options, "shard"))
        return error_set(err, "--slurm makes the shards itself; --shards says how many");
    if (batch->uses_slurm && !path_find_program(arena, "sbatch"))
        return error_set(err, "--slurm: there is no 'sbatch' on PATH");
    return batch->uses_slurm || !batch->shards || error_set(err, "--shards is only for --slurm");
}

static bool take_in(Arena *arena, Options *options, Submissions *out, Error *err) {
    Intake *intake = &options->batch.intake;
    intake->path = path_resolve(arena, options->operands.items[0]);
    if (!intake->path)
        return error_errno(err, errno, "cannot find '%s'", options->operands.items[0]);
    options->operands = (Strings){options->operands.items + 1, options->operands.count - 1, 0};
    intake->is_trusted = options->batch.is_trusted;
    const char *others[] = {options->batch.tests,
                            options->tests.suite.plan.cases,
                            options->settings.store,
                            options->batch.out,
                            slurm_folder(arena, options->batch.out),
                            options->batch.documents[FORMAT_HTML],
                            options->batch.documents[FORMAT_CSV]};
    for (size_t i = 0; i < COUNT(others); i++)
        if (others[i])
            LIST_PUSH(arena, &intake->others, others[i]);
    bool has_jobs = !path_is_folder(intake->path);
    if (has_jobs && strcmp(intake->path, options->batch.out) == 0)
        return error_set(err, "--out names the file of jobs");
    return (has_jobs || testing_check(arena, options, err)) && submissions_list(arena, intake, out, err);
}

static bool judge_on_slurm(Arena *arena, const Options *options, const Batching *batching, Error *err) {
    static const char *const own[] = {"out", "csv", "html", "json", "slurm", "shards", "jobs", NULL};
    Array array = {.cores = flags_has(options, "jobs") ? options->tests.suite.jobs : 1};
    array.shards = MIN((batching->roll->count + SUBMISSIONS_A_SHARD - 1) / SUBMISSIONS_A_SHARD, USUAL_MOST_SHARDS);
    array.shards = options->batch.shards ? (size_t)options->batch.shards : array.shards;
    const char *engine = path_of_self(arena, err);
    if (!engine)
        return false;
    /* The tasks inherit the variables that stand for flags. */
    const char *first[] = {"env",
                           "-u",
                           "DARN_SLURM",
                           "-u",
                           "DARN_SHARDS",
                           "-u",
                           "DARN_CSV",
                           "-u",
                           "DARN_HTML",
                           engine,
                           "batch",
                           options->batch.intake.path,
                           str_format(arena, "--jobs=%zu", array.cores)};
    array.before = (Strings){first, COUNT(first), 0};
    array.after = batch_flags_words(arena, options, own);
    LIST_PUSH(arena, &array.after, "--");
    strings_add_all(arena, &array.after, &options->operands);
    return slurm_judge(arena, batching, &array, err);
}

static const char *first_error(Arena *arena, const ResultFile *results, const Result *result) {
    json_t *entry = result_file_read(results, result, &(Error){0});
    const char *text = str_format(arena, "%s: %s", result->name, json_words_at(entry, "error"));
    json_decref(entry);
    return text;
}

typedef struct {
    Tally tally;
    size_t judged, left;
    const char *first_error; /* or NULL */
    Strings doubtful;
} Summary;

/* Where all have the same tests, one that passes with fewer has left before their end. */
static Strings passing_with_fewer_tests(Arena *arena, const Batching *batching) {
    long most = 0;
    LIST(const Result *) passing = {0};
    for (size_t i = 0; batching->terms->tests && i < batching->roll->count; i++) {
        const Entrant *entrant = &batching->roll->items[i];
        const Result *result = entrant_result(entrant, batching->results);
        if (!result || entrant->submission->words.count || strcmp(result->status, ENTRY_PASSING) != 0)
            continue;
        most = MAX(most, result->tests);
        LIST_PUSH(arena, &passing, result);
    }
    Strings names = {0};
    for (size_t i = 0; i < passing.count; i++)
        if (passing.items[i]->tests < most)
            LIST_PUSH(arena, &names, passing.items[i]->name);
    return names;
}

static bool sum_up(Arena *arena, const Batching *batching, Summary *out, Error *err) {
    Strings names = {0};
    out->left = batch_count_left(batching);
    out->doubtful = passing_with_fewer_tests(arena, batching);
    for (const Entrant *entrant = batching->roll->items; entrant < batching->roll->items + batching->roll->count;
         entrant++) {
        LIST_PUSH(arena, &names, entrant->submission->name);
        result_file_outdate(batching->results, entrant->submission->name, entrant->digest);
        const Result *result =
            entrant_is_in(entrant, batching->shard) ? entrant_result(entrant, batching->results) : NULL;
        if (!result)
            continue;
        tally_add(&out->tally, result->status, result->mistake);
        out->judged += result->is_new && entrant->twin == entrant;
        if (!out->first_error && strcmp(result->status, ENTRY_ERROR) == 0)
            out->first_error = first_error(arena, batching->results, result);
    }
    return interrupt_is_pending() || result_file_tidy(batching->results, &names, err);
}

static bool judge(Arena *arena, Options *options, ResultFile *results, Summary *out, Error *err) {
    const BatchOptions *batch = &options->batch;
    Submissions submissions;
    Terms terms;
    if (!check_flags(arena, options, err) || !take_in(arena, options, &submissions, err) ||
        !judging_terms(arena, options, &terms, err) || !result_file_open(arena, batch->out, 0, results, err))
        return false;
    interrupt_catch();
    ProgressLine line;
    Listener listener = progress_begin(&line, 0);
    listener.tell(listener.self, "reading the submissions", NULL);
    Roll roll = roll_call(arena, &submissions, &terms, judging_basis(arena, options, &terms));
    Batching batching = {&roll, &terms, batch->shard, options->tests.suite.jobs, results, listener};
    bool ok = interrupt_is_pending() ||
              (batch->uses_slurm ? judge_on_slurm(arena, options, &batching, err) : batch_judge(arena, &batching, err));
    progress_end(&line);
    return ok && sum_up(arena, &batching, out, err);
}

static bool publish(const BatchOptions *batch, Error *err) {
    const char *out = batch->out;
    for (int format = 0; format < FORMAT_COUNT; format++)
        if (batch->documents[format] &&
            !publish_results(&(Strings){&out, 1, 1}, (Format)format, batch->documents[format], err))
            return false;
    return true;
}

static void print(Arena *arena, const Options *options, const Summary *summary) {
    Buf page = {.arena = arena};
    if (options->json) {
        json_t *object = report_json_tally(&summary->tally);
        json_object_set_new(object, "judged", json_integer((json_int_t)summary->judged));
        json_object_set_new(object, "left", json_integer((json_int_t)summary->left));
        json_object_set_new(object, "doubtful", json_texts(arena, &summary->doubtful));
        report_json_print(object);
    } else {
        report_tally(&page, &summary->tally);
        page_field(&page, "first error", summary->first_error);
        for (size_t i = 0; i < summary->doubtful.count; i++)
            page_field(&page, "beware",
                       str_format(arena, "%s passes, but ran fewer tests than others", summary->doubtful.items[i]));
        page_print(&page, stdout);
    }
    fflush(stdout);
    if (interrupt_is_pending())
        fputs("darn: interrupted; the same command goes on from there\n", stderr);
}

static Status run(Arena *arena, Options *options) {
    ResultFile results = {0};
    Summary summary = {.tally.arena = arena};
    Error err;
    bool ok = judge(arena, options, &results, &summary, &err);
    result_file_close(&results);
    if (ok)
        print(arena, options, &summary);
    interrupt_pass_on();
    if (ok && publish(&options->batch, &err))
        return STATUS_FOUND;
    page_print_error(&err, NULL);
    return STATUS_ERROR;
}

const Command cmd_batch = {
    .name = "batch",
    .usage = "DIR -- COMMAND",
    .summary = "judge and repair a folder of submissions, a range of commits, or a file of jobs",
    .flags = FLAGS_BATCH | FLAGS_SUBMISSIONS | FLAGS_TESTS | FLAGS_FIX | FLAGS_STORE | FLAGS_JSON,
    .operands = TAKES_PATHS,
    .failure = STATUS_ERROR,
    .run = run,
};
