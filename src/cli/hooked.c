#include "cli/hooked.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/scratch.h"
#include "batch/crew.h"
#include "batch/roll.h"
#include "cli/judging.h"
#include "report/page.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TIPS = 4, SHORT_COMMIT_CHARS = 12, SHOWN_FAILURES = 5, RESULTS_PATIENCE_MS = 10000 };

typedef struct {
    Arena *arena;
    const Options *options;
    Terms terms;
    Roll roll;
    Strings branches; /* one for each entrant */
    size_t next;
    Status status;
} Run;

static bool is_on_server(const Options *options) {
    return options->batch.hook == HOOK_RECEIVE;
}

static void add_what_is_private(Buf *page, const json_t *entry) {
    const json_t *failing = json_object_get(entry, "failing");
    for (size_t i = 0; i < MIN(json_array_size(failing), SHOWN_FAILURES); i++)
        page_field(page, i ? "" : "failing", json_text_at(json_array_get(failing, i), "name"));
    page_field(page, "because", json_text_at(entry, "error"));
    page_block(page, "    ", str_from(json_words_at(json_object_get(entry, "repair"), "diff")));
}

/* A teacher's record is no reason to keep a student from the hint, or to show one a path. */
static void keep(const Run *run, const Entrant *entrant, json_t *entry) {
    ResultFile results;
    Error err;
    json_t *named = entrant_entry(entrant, entry);
    if (!result_file_open(run->arena, run->options->batch.out, RESULTS_PATIENCE_MS, &results, &err) ||
        !result_file_add(&results, named, &err))
        page_print_error(is_on_server(run->options) ? &(Error){.text = "this result could not be kept"} : &err, NULL);
    result_file_close(&results);
    json_decref(named);
}

static bool next(void *self, Errand *out, size_t *number) {
    Run *run = self;
    if (run->next == run->roll.count)
        return false;
    *number = run->next++;
    *out = (Errand){.terms = &run->terms, .submission = run->roll.items[*number].submission};
    fprintf(stderr, "darn: testing %s at %s\n", run->branches.items[*number], out->submission->name);
    return true;
}

static bool take(void *self, size_t number, json_t *entry, Error *err) {
    (void)err;
    Run *run = self;
    Buf page = {.arena = run->arena};
    page_block(&page, "", str_from(json_words_at(entry, "hint")));
    if (!is_on_server(run->options) && (!run->terms.tests || run->options->hint == HINT_FIX))
        add_what_is_private(&page, entry);
    page_print(&page, stdout);
    fflush(stdout);
    if (run->options->batch.out)
        keep(run, &run->roll.items[number], entry);
    if (entry_is(entry, ENTRY_ERROR))
        run->status = run->status == STATUS_FOUND ? STATUS_ERROR : run->status;
    else if (!entry_is(entry, ENTRY_PASSING))
        run->status = STATUS_NOT_FOUND;
    return true;
}

/* The pre-commit framework reads git's input itself, and names what is pushed in a variable. */
static bool read_tips(Arena *arena, HookKind kind, Tips *out, Error *err) {
    Str input = {0};
    if (kind != HOOK_COMMIT && !file_read(arena, "/dev/stdin", &input, err))
        return false;
    *out = hook_read_tips(arena, kind, input);
    const char *pushed = getenv("PRE_COMMIT_TO_REF");
    if (kind == HOOK_COMMIT)
        LIST_PUSH(arena, out, pushed ? (Tip){"the push", pushed} : (Tip){"HEAD", "HEAD"});
    return true;
}

static Submissions submissions_for(Run *run, const Repository *repository, const Tips *tips) {
    Arena *arena = run->arena;
    Submissions submissions = {0};
    Strings commits = {0};
    for (const Tip *tip = tips->items; tip < tips->items + tips->count; tip++) {
        if (strings_contain(&commits, tip->commit))
            continue;
        if (submissions.count == MOST_TIPS) {
            fprintf(stderr, "darn: only the first %d branches of a push are tested\n", MOST_TIPS);
            break;
        }
        Submission submission = submission_at(arena, repository->top, tip->commit);
        if (submission.commit)
            submission.name = str_format(arena, "%.*s", SHORT_COMMIT_CHARS, submission.commit);
        LIST_PUSH(arena, &submissions, submission);
        LIST_PUSH(arena, &commits, tip->commit);
        LIST_PUSH(arena, &run->branches, tip->branch);
    }
    return submissions;
}

static bool judge(Run *run, Options *options, const Repository *repository, Error *err) {
    Arena *arena = run->arena;
    Tips tips;
    if (!read_tips(arena, options->batch.hook, &tips, err) || !judging_terms(arena, options, &run->terms, err))
        return false;
    run->terms.workers = options->tests.suite.jobs;
    Submissions submissions = submissions_for(run, repository, &tips);
    run->roll = roll_call(arena, &submissions, &run->terms, judging_basis(arena, options, &run->terms));
    Scratch scratch;
    if (!scratch_make(arena, &scratch, err))
        return false;
    interrupt_catch();
    bool ok = crew_work(&(Roster){run, next, take}, 1, scratch.path, err);
    scratch_remove(&scratch);
    interrupt_pass_on();
    return ok;
}

Status hooked_run(Arena *arena, Options *options, const Repository *repository) {
    Run run = {.arena = arena, .options = options, .status = STATUS_FOUND};
    Error err;
    if (judge(&run, options, repository, &err))
        return run.status;
    page_print_error(&err, "nothing was tested");
    return STATUS_ERROR;
}
