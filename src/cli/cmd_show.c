#include "cli/lookup.h"
#include "report/json.h"
#include "report/page.h"
#include "report/text.h"

static bool any_record(const Record *record) {
    (void)record;
    return true;
}

static Status show(Arena *arena, const Options *options, Store *store, const Record *record) {
    (void)store;
    if (options->json) {
        report_json_print(report_json_record(arena, record));
    } else {
        Buf page = {.arena = arena};
        report_record(&page, record, options->settings.store);
        page_print(&page, stdout);
    }
    return STATUS_FOUND;
}

static Status run(Arena *arena, Options *options) {
    static const RecordAction action = {any_record, "no crash has been recorded", show};
    return lookup_and_act(arena, options, &action);
}

const Command cmd_show = {
    .name = "show",
    .usage = "[ID]",
    .summary = "show a record with its patch and evidence; by default the newest",
    .flags = FLAGS_STORE | FLAGS_JSON,
    .operands = TAKES_ID,
    .failure = STATUS_ERROR,
    .run = run,
};
