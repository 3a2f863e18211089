#include "cli/lookup.h"
#include "live/door.h"
#include "live/image.h"
#include "report/json.h"
#include "report/page.h"
#include "store/seals.h"

#include <inttypes.h>

static Status forget(Arena *arena, const Options *options, Store *store, const Record *record) {
    Error err;
    if (record->outcome == OUTCOME_HELD && record->hold && !door_is_shut(store_folder(store), record->hold)) {
        error_record(&err, 0, "record %" PRId64 " is of a program that is still held", record->id);
        error_advise(&err, "'darn resume' lets it go on, or crash");
        page_print_error(&err, NULL);
        return STATUS_ERROR;
    }
    if (record->outcome == OUTCOME_SUSPENDED)
        image_discard(arena, record->hold);
    if (!seal_break(store, record->id, false, &err) || !store_forget(store, record->id, &err)) {
        page_print_error(&err, NULL);
        return STATUS_ERROR;
    }
    if (options->json)
        report_json_print(json_pack("{s:I}", "id", (json_int_t)record->id));
    else
        printf("forgot record %" PRId64 "%s\n", record->id, record->applied ? "; its patch stays in the source" : "");
    return STATUS_FOUND;
}

static Status run(Arena *arena, Options *options) {
    if (options->operands.count == 0) {
        fputs("darn: name the record to forget\n  hint: 'darn log' lists their IDs\n", stderr);
        return STATUS_ERROR;
    }
    static const RecordAction action = {.act = forget};
    return lookup_and_act(arena, options, &action);
}

const Command cmd_forget = {
    .name = "forget",
    .usage = "ID",
    .summary = "erase a record, leaving the source as it is",
    .flags = FLAGS_STORE | FLAGS_JSON,
    .operands = TAKES_ID,
    .failure = STATUS_ERROR,
    .run = run,
};
