#include "cli/rewrite.h"

static bool is_applied(const Record *record) {
    return record->applied;
}

static Status revert(Arena *arena, const Options *options, Store *store, const Record *record) {
    static const Rewrite rewrite = {"revert", "reverted", "is not in the source", revert_record};
    return rewrite_source(arena, options, store, record, &rewrite);
}

static Status run(Arena *arena, Options *options) {
    static const RecordAction action = {.is_default = is_applied, .none = "no patch has been applied", .act = revert};
    return lookup_and_act(arena, options, &action);
}

const Command cmd_revert = {
    .name = "revert",
    .usage = "[ID]",
    .summary = "take a patch out of the source; by default the newest that is applied",
    .flags = FLAGS_STORE | FLAGS_JSON,
    .operands = TAKES_ID,
    .failure = STATUS_ERROR,
    .run = run,
};
