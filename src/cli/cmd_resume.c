/* darn resume: asks the engine of a held program to check a patch, and to go on with it. */
#include "base/clock.h"
#include "cli/lookup.h"
#include "live/door.h"
#include "live/image.h"
#include "live/revival.h"
#include "live/supervisor.h"
#include "probe/channel.h"
#include "probe/message.h"
#include "report/json.h"
#include "report/page.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* A check takes as long as the run's --fuzz says, so the answer has no deadline. */
static json_t *call_engine(Arena *arena, const Options *options, Store *store, const Record *record, Error *err) {
    int connection = door_knock(arena, store_folder(store), record->hold, err);
    if (connection < 0)
        return NULL;
    json_t *answer = NULL;
    if (door_check_peer(connection, err)) {
        json_t *request = json_pack("{s:I, s:b}", "choice", (json_int_t)options->choice, "accept", options->accept);
        if (channel_send(connection, options->crash ? "crash" : "resume", request, CLOCK_NEVER, err))
            answer = channel_receive(connection, CLOCK_NEVER, err);
    }
    close(connection);
    return answer;
}

static Status print_answer(Arena *arena, const Options *options, int64_t id, json_t *answer, FILE *results) {
    const char *result = message_text(arena, answer, "result", "");
    bool is_done = strcmp(result, outcome_names[options->crash ? OUTCOME_DECLINED : OUTCOME_HEALED]) == 0;
    if (options->json) {
        report_json_write(results,
                          json_pack("{s:I, s:s, s:O?, s:O?}", "id", (json_int_t)id, "result", result, "reason",
                                    json_object_get(answer, "reason"), "patch", json_object_get(answer, "patch")));
    } else {
        Buf page = {.arena = arena};
        page_block(&page, "", str_from(message_text(arena, answer, "text", "")));
        page_print(&page, is_done ? results : stderr);
    }
    return is_done ? STATUS_FOUND : STATUS_NOT_FOUND;
}

static Status fail(const Record *record, Error *err) {
    error_prefix(err, "cannot resume %" PRId64, record->id);
    page_print_error(err, NULL);
    return STATUS_ERROR;
}

static Status ask(Arena *arena, const Options *options, Store *store, const Record *record, FILE *results) {
    Error err;
    json_t *answer = call_engine(arena, options, store, record, &err);
    if (!answer)
        return fail(record, &err);
    Status status = print_answer(arena, options, record->id, answer, results);
    json_decref(answer);
    return status;
}

/* This process becomes the program's parent, so its stdout and its exit status are the program's. */
static Status bring_back(Arena *arena, const Options *options, Store *store, const Record *record) {
    Revival revival;
    Error err;
    if (!revival_begin(arena, store, record, &revival, &err))
        return fail(record, &err);
    Status status = ask(arena, options, store, record, revival.program ? stderr : stdout);
    if (!revival.program)
        return status;
    if (status != STATUS_FOUND) {
        revival_undo(arena, store, record, &revival);
        return status;
    }
    image_discard(arena, record->hold);
    Supervised supervised;
    supervisor_adopt(revival.program, &supervised);
    supervised.was_healed = false;
    return (Status)supervisor_finish(&options->settings, &supervised);
}

static Status resume(Arena *arena, const Options *options, Store *store, const Record *record) {
    if (!record_is_held(record) || !record->hold) {
        Error err;
        error_record(&err, 0, "record %" PRId64 " is not of a held program: its state is '%s'", record->id,
                     outcome_names[record->outcome]);
        page_print_error(&err, NULL);
        return STATUS_NOT_FOUND;
    }
    if (record->outcome == OUTCOME_SUSPENDED)
        return bring_back(arena, options, store, record);
    return ask(arena, options, store, record, stdout);
}

static Status run(Arena *arena, Options *options) {
    if (options->crash && (options->choice || options->accept)) {
        fputs("darn: --crash takes no patch, so it cannot go with --choice or --accept\n", stderr);
        return STATUS_ERROR;
    }
    static const RecordAction action = {
        .is_default = record_is_held, .none = "no program is held", .act = resume, .several = "programs are held"};
    return lookup_and_act(arena, options, &action);
}

const Command cmd_resume = {
    .name = "resume",
    .usage = "[ID]",
    .summary = "let a held program go on, with a choice or with the source as edited",
    .flags = FLAGS_RESUME | FLAGS_STORE | FLAGS_JSON,
    .operands = TAKES_ID,
    .failure = STATUS_ERROR,
    .run = run,
};
