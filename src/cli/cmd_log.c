#include "cli/lookup.h"
#include "report/json.h"
#include "report/page.h"
#include "report/text.h"

static void print(Arena *arena, const Options *options, const Records *records) {
    if (options->json) {
        report_json_print(report_json_log(arena, records));
    } else if (records->count) {
        Buf page = {.arena = arena};
        report_log(&page, records);
        page_print(&page, stdout);
    } else {
        fputs("darn: no crash has been recorded\n", stderr);
    }
}

static Status run(Arena *arena, Options *options) {
    Store *store = NULL;
    Records records = {0};
    Error err;
    bool ok = lookup_open_store(arena, options, &store, &err) && (!store || store_list(store, &records, &err));
    store_close(store);
    if (!ok) {
        page_print_error(&err, NULL);
        return STATUS_ERROR;
    }
    print(arena, options, &records);
    return records.count ? STATUS_FOUND : STATUS_NOT_FOUND;
}

const Command cmd_log = {
    .name = "log",
    .usage = "",
    .summary = "list the crashes and patches on record, newest first",
    .flags = FLAGS_STORE | FLAGS_JSON,
    .operands = TAKES_NOTHING,
    .failure = STATUS_ERROR,
    .run = run,
};
