#include "cli/lookup.h"
#include "report/json.h"
#include "report/page.h"
#include "report/text.h"
#include "report/transcript.h"

#include <inttypes.h>

static Status show_test(Arena *arena, const Options *options, const Record *record) {
    const RegressionTest *test = &record->test;
    const char *obstacle = test->obstacle ? test->obstacle : "the crash could not be looked into";
    if (options->json) {
        report_json_print(json_pack("{s:I, s:o, s:o}", "id", (json_int_t)record->id, "test",
                                    json_text(arena, test->source), "reason",
                                    json_text(arena, test->source ? NULL : obstacle)));
    } else if (test->source) {
        Buf page = {.arena = arena};
        page_block(&page, "", str_from(test->source));
        page_print(&page, stdout);
    } else {
        Error err;
        error_record(&err, 0, "there is no test for record %" PRId64 ": %s", record->id, obstacle);
        page_print_error(&err, NULL);
    }
    return test->source ? STATUS_FOUND : STATUS_NOT_FOUND;
}

static Status show_transcript(Arena *arena, const Record *record) {
    Buf page = {.arena = arena};
    if (record->transcript.exchanges.count == 0) {
        page_line(&page, "darn: no model was asked for record %" PRId64, record->id);
        page_print(&page, stderr);
        return STATUS_NOT_FOUND;
    }
    report_transcript(&page, &record->transcript);
    page_print(&page, stdout);
    return STATUS_FOUND;
}

static Status show(Arena *arena, const Options *options, Store *store, const Record *record) {
    if (options->test)
        return show_test(arena, options, record);
    if (options->transcript && !options->json)
        return show_transcript(arena, record);
    Details details = details_of(arena, store, record);
    if (options->json) {
        report_json_print(report_json_details(arena, record, &details));
    } else {
        Buf page = {.arena = arena};
        report_record(&page, record, &details, options->settings.store);
        page_print(&page, stdout);
    }
    return STATUS_FOUND;
}

static Status run(Arena *arena, Options *options) {
    static const RecordAction action = {.none = "no crash has been recorded", .act = show};
    return lookup_and_act(arena, options, &action);
}

const Command cmd_show = {
    .name = "show",
    .usage = "[ID]",
    .summary = "show a record with its patch and evidence; by default the newest",
    .flags = FLAGS_SHOW | FLAGS_STORE | FLAGS_JSON,
    .operands = TAKES_ID,
    .failure = STATUS_ERROR,
    .run = run,
};
