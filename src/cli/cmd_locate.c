#include "base/interrupt.h"
#include "cli/testing.h"
#include "report/json.h"
#include "report/mending.h"
#include "report/page.h"

static void print(Arena *arena, const Options *options, const Mending *mending) {
    Buf page = {.arena = arena};
    report_failure(&page, mending);
    report_notes(&page, mending);
    page_print(&page, stderr);
    if (options->json) {
        report_json_print(report_json_located(arena, mending));
    } else if (mending->locations.count) {
        page = (Buf){.arena = arena};
        report_locations(&page, mending);
        page_print(&page, stdout);
    } else {
        fputs("darn: the locators that ran found no suspect\n", stderr);
    }
}

static Status run(Arena *arena, Options *options) {
    Mending mending;
    bool ok = testing_run(arena, options, true, &mending);
    if (ok)
        print(arena, options, &mending);
    fflush(stdout);
    interrupt_pass_on();
    if (!ok)
        return STATUS_ERROR;
    return mending.locations.count ? STATUS_FOUND : STATUS_NOT_FOUND;
}

const Command cmd_locate = {
    .name = "locate",
    .usage = "-- COMMAND...",
    .summary = "rank the lines that may be why tests fail, and change nothing",
    .flags = FLAGS_TESTS | FLAGS_JSON,
    .operands = TAKES_COMMAND,
    .failure = STATUS_ERROR,
    .run = run,
};
