/* darn fix: stdout carries only a repair that the user's command has confirmed. */
#include "base/clock.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "cli/rewrite.h"
#include "cli/testing.h"
#include "report/json.h"
#include "report/mending.h"
#include "report/page.h"
#include "report/phrases.h"
#include "source/diff.h"

#include <unistd.h>

static Record record_of_failure(const Mending *mending) {
    return (Record){
        .seen_ms = clock_wall_ms(),
        .outcome = OUTCOME_DECLINED,
        .crash = {.type = mending->is_broken ? "Broken code" : "Failing test",
                  .message = mending->diagnostics.count ? mending->diagnostics.items[0].message
                                                        : mending->failing.items[0].name,
                  .interpreter = mending->language,
                  .pid = getpid()},
        .transcript = mending->transcript,
    };
}

static Record record_of(Arena *arena, const Mending *mending) {
    const Proposal *repair = mending->repair;
    const FilePatch *first = &repair->patch.items[0];
    Record record = record_of_failure(mending);
    record.outcome = OUTCOME_REPAIRED;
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
    return record;
}

/* The store is what lets a repair be taken out again, so --apply needs it. */
static bool keep(Arena *arena, const Options *options, Record *record, Error *err) {
    Store *store = NULL;
    Records records = {record, 1, 1};
    bool ok = store_open(arena, settings_store_folder(arena, &options->settings), &store, err) &&
              store_add(store, &records, err);
    if (ok)
        store_prune(store, store_usual_retention(), &(Error){0});
    if (ok && options->apply && record_has_patch(record)) {
        Applied applied;
        ok = rewrite_uninterrupted(arena, options, store, record, &(Rewrite){.change = apply_record}, &applied, err);
        record->applied = ok;
    }
    store_close(store);
    return ok;
}

/* False if the user asked for something that could not be done. */
static bool deliver(Arena *arena, const Options *options, Mending *mending, Record *record, Error *err) {
    *record = record_of(arena, mending);
    const char *file = options->settings.patch_file;
    if (file && !file_replace(arena, file, diff_write(arena, &record->patch, DIFF_USUAL_CONTEXT), err))
        return error_wrap(err, "--patch");
    if (keep(arena, options, record, err))
        return true;
    if (options->apply)
        return error_wrap(err, "--apply");
    LIST_PUSH(arena, &mending->notes, str_format(arena, "the repair is not on record: %s", err->text));
    return true;
}

/* What a model was asked is kept even where nothing came of it. */
static void keep_transcript(Arena *arena, const Options *options, Mending *mending, Record *record) {
    *record = record_of_failure(mending);
    record->reason = "no repair was found";
    Error err;
    if (!keep(arena, options, record, &err))
        LIST_PUSH(arena, &mending->notes, str_format(arena, "the transcript is not on record: %s", err.text));
}

static void print(Arena *arena, const Options *options, const Mending *mending, const Record *record) {
    Buf page = {.arena = arena};
    report_failure(&page, mending);
    page_print(&page, stderr);
    if (options->json) {
        report_json_print(report_json_mended(arena, mending, record));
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
    if (mending->repair)
        report_repair(&page, mending, record, options->settings.store);
    else
        report_no_repair(&page, mending, interrupt_is_pending());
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
    Mending mending;
    if (!testing_run(arena, options, false, &mending))
        return STATUS_ERROR;
    if (options->hint != HINT_FIX)
        return hint(arena, options, &mending);
    Record record = {0};
    Error err = {0};
    bool is_delivered = !mending.repair || deliver(arena, options, &mending, &record, &err);
    if (!mending.repair && mending.transcript.exchanges.count)
        keep_transcript(arena, options, &mending, &record);
    print(arena, options, &mending, &record);
    if (!is_delivered) {
        page_print_error(&err, "no files were changed");
        return STATUS_ERROR;
    }
    return mending.repair ? STATUS_FOUND : STATUS_NOT_FOUND;
}

static Status run(Arena *arena, Options *options) {
    Status status = fix(arena, options);
    interrupt_pass_on();
    return status;
}

const Command cmd_fix = {
    .name = "fix",
    .usage = "-- COMMAND...",
    .summary = "find a patch that makes failing tests pass",
    .flags = FLAGS_TESTS | FLAGS_FIX | FLAGS_STORE | FLAGS_JSON,
    .operands = TAKES_COMMAND,
    .failure = STATUS_ERROR,
    .run = run,
};
