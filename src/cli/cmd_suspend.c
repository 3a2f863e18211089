/* darn suspend: writes a held program to disk and ends it, for `darn resume` to bring back. */
#include "base/clock.h"
#include "cli/lookup.h"
#include "live/door.h"
#include "live/image.h"
#include "probe/channel.h"
#include "probe/message.h"
#include "report/json.h"
#include "report/page.h"
#include "report/phrases.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static bool is_held(const Record *record) {
    return record->outcome == OUTCOME_HELD;
}

/* The engine hangs up once it has let go of everything else. */
static bool put_engine_to_sleep(Arena *arena, Store *store, const Record *record, const char *folder, pid_t *program,
                                Error *err) {
    int connection = door_knock(arena, store_folder(store), record->hold, err);
    if (connection < 0)
        return false;
    bool is_sent = door_check_peer(connection, err) &&
                   channel_send(connection, "suspend",
                                json_pack("{s:o}", "image", message_from_bytes(str_from(folder))), CLOCK_NEVER, err);
    json_t *answer = is_sent ? channel_receive(connection, CLOCK_NEVER, err) : NULL;
    *program = (pid_t)json_integer_value(json_object_get(answer, "pid"));
    if (answer && *program <= 0)
        error_record(err, 0, "%s", message_text(arena, answer, "reason", "its engine refused"));
    json_decref(answer);
    Error hung_up;
    json_decref(*program > 0 ? channel_receive(connection, CLOCK_NEVER, &hung_up) : NULL);
    close(connection);
    return *program > 0;
}

static bool write_to_disk(Arena *arena, Store *store, const Record *record, const char **folder, Error *err) {
    Criu criu = criu_find(arena);
    if (!criu.is_ready)
        return error_set(err, "%s", criu.detail);
    *folder = image_prepare(arena, record->hold, err);
    if (!*folder)
        return false;
    signal(SIGINT, SIG_IGN);
    pid_t program = 0;
    if (put_engine_to_sleep(arena, store, record, *folder, &program, err) &&
        image_write(arena, &criu, program, *folder, err))
        return true;
    Error ignored;
    image_set_asleep(arena, *folder, false, &ignored);
    door_await(store_folder(store), record->hold);
    return false;
}

static Status suspend(Arena *arena, const Options *options, Store *store, const Record *record) {
    Error err;
    if (!is_held(record) || !record->hold) {
        error_record(&err, 0, "record %" PRId64 " is not of a held program: its state is '%s'", record->id,
                     outcome_names[record->outcome]);
        page_print_error(&err, NULL);
        return STATUS_NOT_FOUND;
    }
    const char *folder = NULL;
    if (!write_to_disk(arena, store, record, &folder, &err)) {
        error_prefix(&err, "cannot suspend %" PRId64, record->id);
        page_print_error(&err, "the program is still held");
        return STATUS_ERROR;
    }
    if (options->json) {
        report_json_print(json_pack("{s:I, s:o}", "id", (json_int_t)record->id, "image", json_text(arena, folder)));
        return STATUS_FOUND;
    }
    Buf page = {.arena = arena};
    page_line(&page, "suspended %" PRId64 ": the program has ended, and is in %s", record->id, folder);
    page_field(&page, "to go on", phrase_command(arena, "resume", record, options->settings.store));
    page_print(&page, stdout);
    return STATUS_FOUND;
}

static Status run(Arena *arena, Options *options) {
    static const RecordAction action = {
        .is_default = is_held, .none = "no program is held", .act = suspend, .several = "programs are held"};
    return lookup_and_act(arena, options, &action);
}

const Command cmd_suspend = {
    .name = "suspend",
    .usage = "[ID]",
    .summary = "write a held program to disk and end it, until it is resumed",
    .flags = FLAGS_STORE | FLAGS_JSON,
    .operands = TAKES_ID,
    .failure = STATUS_ERROR,
    .run = run,
};
