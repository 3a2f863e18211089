#include "cli/rewrite.h"

static Status apply(Arena *arena, const Options *options, Store *store, const Record *record) {
    static const Rewrite rewrite = {"apply", "applied", "is in the source already", apply_record};
    return rewrite_source(arena, options, store, record, &rewrite);
}

static Status run(Arena *arena, Options *options) {
    static const RecordAction action = {
        .is_default = record_has_patch, .none = "there is no patch on record", .act = apply};
    return lookup_and_act(arena, options, &action);
}

const Command cmd_apply = {
    .name = "apply",
    .usage = "[ID]",
    .summary = "put a patch into the source; by default the newest",
    .flags = FLAGS_STORE | FLAGS_JSON,
    .operands = TAKES_ID,
    .failure = STATUS_ERROR,
    .run = run,
};
