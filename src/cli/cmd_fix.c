/* darn fix: stdout carries only a repair that has been confirmed, unless --confidence=any asks for less. */
#include "base/clock.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "cli/rewrite.h"
#include "cli/tasks.h"
#include "cli/testing.h"
#include "report/issue.h"
#include "report/json.h"
#include "report/mending.h"
#include "report/page.h"
#include "report/phrases.h"
#include "source/diff.h"

#include <unistd.h>

static CrashSummary summary_of(const Mending *mending) {
    if (mending->report_title)
        return (CrashSummary){.type = "Bug report", .message = mending->report_title};
    return (CrashSummary){.type = mending->is_broken ? "Broken code" : "Failing test",
                          .message = mending->diagnostics.count ? mending->diagnostics.items[0].message
                                                                : mending->failing.items[0].name};
}

static Record record_of_failure(Arena *arena, const Mending *mending) {
    Record record = {.seen_ms = clock_wall_ms(),
                     .outcome = OUTCOME_DECLINED,
                     .crash = summary_of(mending),
                     .transcript = mending->transcript};
    record.crash.interpreter = mending->language;
    record.crash.pid = getpid();
    record.backdrop = backdrop_text(arena, &mending->backdrop);
    return record;
}

static Record record_of(Arena *arena, const Mending *mending, const Proposal *repair) {
    const FilePatch *first = &repair->patch.items[0];
    Record record = record_of_failure(arena, mending);
    record.outcome = mending->is_unconfirmed ? OUTCOME_SUGGESTED : OUTCOME_REPAIRED;
    record.reason = mending->is_unconfirmed ? mending->checks : NULL;
    record.crash.file = first->file;
    record.crash.line = 1;
    for (size_t i = 0; i < first->edits.items[0].span.start; i++)
        record.crash.line += first->before.data[i] == '\n';
    record.patch = repair->patch;
    record.generator = repair->generator;
    record.summary = repair->summary;
    record.alarm = repair->alarm;
    record.vouched = repair->vouched;
    record.level = repair->level;
    record.verdict = (Verdict){
        .outcome = CHECK_PASSED, .detail = phrase_confirmation(arena, mending), .compared = repair->verdict.compared};
    if (mending->is_unconfirmed)
        record.verdict = (Verdict){0};
    return record;
}

/* The store is what lets a repair be taken out again, so --apply needs it. */
static bool keep(Arena *arena, const Options *options, Record *record, bool applies, Strings *notes, Error *err) {
    Store *store = NULL;
    Records records = {record, 1, 1};
    bool ok = store_open(arena, settings_store_folder(arena, &options->settings), &store, err) &&
              store_add(store, &records, err);
    if (ok)
        store_prune(store, store_usual_retention(), &(Error){0});
    if (ok && applies) {
        Applied applied;
        ok = rewrite_uninterrupted(arena, options, store, record, &(Rewrite){.change = apply_record}, &applied, err);
        record->applied = ok;
        if (applied.note)
            LIST_PUSH(arena, notes, applied.note);
    }
    store_close(store);
    return ok;
}

/* False if the user asked for something that could not be done. */
static bool deliver(Arena *arena, const Options *options, Mending *mending, Record *record, Error *err) {
    *record = record_of(arena, mending, mending->repair);
    const char *file = options->settings.patch_file;
    if (file && !file_replace(arena, file, diff_write(arena, &record->patch, DIFF_USUAL_CONTEXT), err))
        return error_wrap(err, "--patch");
    if (keep(arena, options, record, options->apply, &mending->notes, err))
        return true;
    if (options->apply)
        return error_wrap(err, "--apply");
    LIST_PUSH(arena, &mending->notes, str_format(arena, "the repair is not on record: %s", err->text));
    return true;
}

/* What a model was asked is kept even where nothing came of it, and so is a patch that nothing could confirm. */
static void keep_attempt(Arena *arena, const Options *options, Mending *mending, Record *record) {
    *record = record_of_failure(arena, mending);
    record->reason = "no repair was found";
    if (mending->is_unconfirmed)
        *record = record_of(arena, mending, mending->partial);
    Error err;
    if (!keep(arena, options, record, false, &mending->notes, &err))
        LIST_PUSH(arena, &mending->notes, str_format(arena, "the search is not on record: %s", err.text));
}

static void print(Arena *arena, const Options *options, const IssueFindings *findings, const Record *record) {
    const Mending *mending = &findings->mending;
    Buf page = {.arena = arena};
    report_failure(&page, mending);
    page_print(&page, stderr);
    if (options->json) {
        json_t *object = report_json_mended(arena, mending, record);
        if (options->issue.file)
            report_json_add_issue(arena, findings, object);
        report_json_print(object);
    } else if (mending->repair) {
        Str diff = diff_write(arena, &mending->repair->patch, DIFF_USUAL_CONTEXT);
        page = (Buf){.arena = arena};
        if (isatty(STDOUT_FILENO))
            page_block(&page, "", diff);
        else
            buf_add(&page, diff);
        page_print(&page, stdout);
    }
    fflush(stdout);
    page = (Buf){.arena = arena};
    if (mending->is_unconfirmed)
        report_unconfirmed(&page, mending, record, options->settings.store);
    else if (mending->repair)
        report_repair(&page, mending, record, options->settings.store);
    else
        report_no_repair(&page, mending, interrupt_is_pending());
    report_reproduction(&page, findings);
    report_notes(&page, mending);
    if (mending->transcript.exchanges.count)
        page_field(&page, "to read it", phrase_command(arena, "show --transcript", record, options->settings.store));
    page_print(&page, stderr);
}

/* Nothing goes on record, since `darn show` would give the patch away. */
static Status hint(Arena *arena, const Options *options, const Mending *mending) {
    Buf page = {.arena = arena};
    report_failure(&page, mending);
    page_print(&page, stderr);
    page = (Buf){.arena = arena};
    if (options->json)
        report_json_print(report_json_hinted(arena, mending, options->hint));
    else
        report_hint(&page, mending, options->hint);
    page_print(&page, stdout);
    fflush(stdout);
    page = (Buf){.arena = arena};
    report_hint_basis(&page, mending);
    report_notes(&page, mending);
    page_print(&page, stderr);
    return mending->repair ? STATUS_FOUND : STATUS_NOT_FOUND;
}

static Status fix(Arena *arena, Options *options) {
    IssueFindings findings;
    if (!testing_run(arena, options, false, &findings))
        return STATUS_ERROR;
    Mending *mending = &findings.mending;
    if (options->hint != HINT_FIX)
        return hint(arena, options, mending);
    Record record = {0};
    Error err = {0};
    bool is_delivered = !mending->repair || deliver(arena, options, mending, &record, &err);
    if (!mending->repair && (mending->transcript.exchanges.count || mending->is_unconfirmed))
        keep_attempt(arena, options, mending, &record);
    print(arena, options, &findings, &record);
    if (!is_delivered) {
        rewrite_print_error(&err);
        return STATUS_ERROR;
    }
    return mending->repair ? STATUS_FOUND : STATUS_NOT_FOUND;
}

static Status run(Arena *arena, Options *options) {
    if (options->issue.tasks)
        return tasks_run(arena, options, false);
    Status status = fix(arena, options);
    interrupt_pass_on();
    return status;
}

const Command cmd_fix = {
    .name = "fix",
    .usage = "-- COMMAND...",
    .summary = "find a patch that makes failing tests pass, or that mends a reported bug",
    .flags = FLAGS_TESTS | FLAGS_FIX | FLAGS_STORE | FLAGS_JSON,
    .operands = TAKES_COMMAND,
    .failure = STATUS_ERROR,
    .run = run,
};
