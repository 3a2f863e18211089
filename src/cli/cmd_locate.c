#include "base/interrupt.h"
#include "cli/tasks.h"
#include "cli/testing.h"
#include "report/issue.h"
#include "report/json.h"
#include "report/mending.h"
#include "report/page.h"

static void print(Arena *arena, const Options *options, const IssueFindings *findings) {
    const Mending *mending = &findings->mending;
    Buf page = {.arena = arena};
    report_failure(&page, mending);
    report_notes(&page, mending);
    page_print(&page, stderr);
    if (options->json) {
        json_t *object = report_json_located(arena, mending);
        if (options->issue.file)
            report_json_add_issue(arena, findings, object);
        report_json_print(object);
    } else if (mending->locations.count) {
        page = (Buf){.arena = arena};
        if (options->issue.file)
            report_ranking(&page, &findings->ranking);
        report_locations(&page, mending);
        page_print(&page, stdout);
    } else if (options->issue.file) {
        fputs("darn: the report has no word in common with the code; a name or a message in it would help\n", stderr);
    } else {
        fputs("darn: the locators that ran found no suspect\n", stderr);
    }
}

static Status run(Arena *arena, Options *options) {
    if (options->issue.tasks)
        return tasks_run(arena, options, true);
    IssueFindings findings;
    bool ok = testing_run(arena, options, true, &findings);
    if (ok)
        print(arena, options, &findings);
    fflush(stdout);
    interrupt_pass_on();
    if (!ok)
        return STATUS_ERROR;
    return findings.mending.locations.count ? STATUS_FOUND : STATUS_NOT_FOUND;
}

const Command cmd_locate = {
    .name = "locate",
    .usage = "-- COMMAND...",
    .summary = "rank the lines that may be why tests fail or a bug was reported, and change nothing",
    .flags = FLAGS_TESTS | FLAGS_STORE | FLAGS_JSON,
    .operands = TAKES_COMMAND,
    .failure = STATUS_ERROR,
    .run = run,
};
