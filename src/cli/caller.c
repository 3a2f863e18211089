#include "cli/caller.h"

#include "base/clock.h"
#include "live/door.h"
#include "probe/channel.h"
#include "report/held.h"
#include "report/json.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* A caller that says nothing must not keep the engine from the others. */
enum { PATIENCE_MS = 2000 };

static const char *result_of(const Hold *hold, const HoldAnswer *answer) {
    if (hold->session->is_waiting)
        return answer->kind == ANSWER_UNACCEPTED ? "unaccepted" : "refused";
    return outcome_names[hold->session->records.items[0].outcome];
}

static void reply(const Hold *hold, int connection, const HoldAnswer *answer) {
    Arena *arena = hold->session->arena;
    Buf page = {.arena = arena};
    report_answer(&page, hold, answer);
    json_t *fields = json_object();
    json_object_set_new(fields, "result", json_string(result_of(hold, answer)));
    json_object_set_new(fields, "reason", json_text(arena, answer->reason));
    json_object_set_new(fields, "patch", report_json_patch(arena, &answer->checked));
    json_object_set_new(fields, "text", json_text(arena, buf_str(&page).data));
    Error ignored;
    channel_send(connection, "answer", fields, clock_now_ms() + PATIENCE_MS, &ignored);
}

static HoldAnswer act_on(Hold *hold, int connection, const json_t *request) {
    Error err;
    if (!door_check_peer(connection, &err))
        return (HoldAnswer){.kind = ANSWER_REFUSED, .reason = str_format(hold->session->arena, "%s", err.text)};
    if (strcmp(channel_type(request), "crash") == 0) {
        hold_let_crash(hold, "a person let it crash");
        return (HoldAnswer){.kind = ANSWER_REFUSED};
    }
    if (strcmp(channel_type(request), "resume") != 0)
        return (HoldAnswer){.kind = ANSWER_REFUSED, .reason = "the request is not one that this darn knows"};
    Wish wish = {
        .choice = (long)json_integer_value(json_object_get(request, "choice")),
        .accepts_changes = json_is_true(json_object_get(request, "accept")),
    };
    return hold_try(hold, wish);
}

static const char *agree_to_sleep(const Hold *hold, int connection, const json_t *request) {
    Error ignored;
    if (strcmp(channel_type(request), "suspend") != 0 || !door_check_peer(connection, &ignored))
        return NULL;
    json_t *fields = json_pack("{s:I}", "pid", (json_int_t)hold->session->crash.pid);
    if (!channel_send(connection, "answer", fields, clock_now_ms() + PATIENCE_MS, &ignored))
        return NULL;
    return message_bytes(hold->session->arena, json_object_get(request, "image")).data;
}

Suspension caller_serve(Hold *hold) {
    int connection = accept4(hold->listener, NULL, NULL, SOCK_CLOEXEC);
    if (connection < 0)
        return (Suspension){0};
    Error ignored; /* `darn log` connects only to see that the engine is there */
    json_t *request = channel_receive(connection, clock_now_ms() + PATIENCE_MS, &ignored);
    const char *image = request ? agree_to_sleep(hold, connection, request) : NULL;
    if (request && !image) {
        HoldAnswer answer = act_on(hold, connection, request);
        reply(hold, connection, &answer);
    }
    json_decref(request);
    if (!image)
        close(connection);
    return (Suspension){image, connection};
}
