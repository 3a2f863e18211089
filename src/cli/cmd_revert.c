#include "cli/rewrite.h"
#include "report/page.h"
#include "store/seals.h"

#include <errno.h>
#include <inttypes.h>

static bool is_in_force(const Record *record) {
    return record->applied || record->remembered;
}

/* A remembered patch may also have been put into the source by hand. It is not there if its lines, or its file, are
 * gone. */
static bool take_out_if_there(Arena *arena, Store *store, const char *root, const Record *record, Applied *out,
                              Error *err) {
    if (revert_record(arena, store, root, record, out, err))
        return true;
    *out = (Applied){0};
    return err->code == 0 || err->code == ENOENT;
}

static Status revert(Arena *arena, const Options *options, Store *store, const Record *record) {
    static const Rewrite from_source = {"revert", "reverted", "is not in the source", revert_record};
    static const Rewrite from_later_runs = {
        "revert", "reverted", "is withdrawn from later runs, and is not in the source", take_out_if_there};
    bool is_only_remembered = record->remembered && !record->applied;
    Status status = is_only_remembered ? STATUS_FOUND : rewrite_source(arena, options, store, record, &from_source);
    Error err;
    if (status == STATUS_FOUND && record->outcome == OUTCOME_HEALED && !seal_break(store, record->id, true, &err)) {
        error_prefix(&err, "cannot withdraw patch %" PRId64, record->id);
        page_print_error(&err, is_only_remembered ? NULL : "it is out of the source");
        return STATUS_ERROR;
    }
    return is_only_remembered ? rewrite_source(arena, options, store, record, &from_later_runs) : status;
}

static Status run(Arena *arena, Options *options) {
    static const RecordAction action = {
        .is_default = is_in_force, .none = "no patch has been applied, and none is remembered", .act = revert};
    return lookup_and_act(arena, options, &action);
}

const Command cmd_revert = {
    .name = "revert",
    .usage = "[ID]",
    .summary = "take a patch out of the source and of later runs; by default the newest",
    .flags = FLAGS_STORE | FLAGS_JSON,
    .operands = TAKES_ID,
    .failure = STATUS_ERROR,
    .run = run,
};
