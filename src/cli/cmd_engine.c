/* darn __engine: what a runtime starts at a crash, and as a healed process ends. */
#include "base/clock.h"
#include "cli/attend.h"
#include "cli/command.h"
#include "cli/model_flags.h"
#include "cli/notify.h"
#include "cli/registry.h"
#include "probe/channel.h"
#include "report/page.h"
#include "report/phrases.h"
#include "report/summary.h"
#include "report/text.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>

enum { CHANNEL_FD = 3 };

static Status fail(Error *err, const char *purpose) {
    error_prefix(err, "%s", purpose);
    page_print_error(err, NULL);
    return STATUS_ERROR;
}

/* The pause may now take minutes, so it is explained. */
static void tell_of_model(void *self, const Model *model, const char *purpose, const char *prompt) {
    const Session *session = self;
    if (model->settings->is_dry_run) {
        model_print_prompt(model, purpose, prompt);
    } else if (model->transcript.exchanges.count == 0) {
        Buf page = {.arena = session->arena};
        page_line(&page, "darn: paused at %s, to ask %s for at most %s", session->crash.evidence.exception->type,
                  model->transcript.model, phrase_time(page.arena, session_budget_ms(session)));
        page_print(&page, stderr);
    }
}

static Status serve_crash(Arena *arena, json_t *message) {
    Session session;
    Error err;
    if (!session_open(arena, CHANNEL_FD, message, &session, &err))
        return fail(&err, "cannot look into a crash");
    session.model_watch = (ModelWatch){&session, tell_of_model};
    session_search(&session, registry_parts());
    if (session.is_waiting)
        attend(&session);

    Buf page = {.arena = arena};
    report_session(&page, &session);
    page_print(&page, stderr);
    if (session_is_healed(&session))
        notify_start(&session, &session.records.items[0]);
    session_close(&session);
    notify_settle();
    return session_is_healed(&session) ? STATUS_FOUND : STATUS_NOT_FOUND;
}

static Status serve_exit(Arena *arena, const json_t *message) {
    long pid = (long)json_integer_value(json_object_get(message, "pid"));
    Settings settings;
    Summary summary;
    Error err;
    if (!settings_decode(arena, message_settings(arena, message), &settings, &err) ||
        !summary_gather(arena, &settings, pid, &summary, &err))
        return fail(&err, "cannot sum up the run");
    Buf page = {.arena = arena};
    report_summary(&page, &summary, settings.store);
    page_print(&page, stderr);
    return STATUS_FOUND;
}

/* The texts that files had before a person edited them, for a process that is still running one of those. */
static Status serve_recall(Arena *arena, const json_t *message) {
    Settings settings;
    Store *store = NULL;
    Patch edits = {0};
    Error err; /* with no answer to give, the crash that follows reports what is wrong */
    if (settings_decode(arena, message_settings(arena, message), &settings, &err) &&
        store_exists(arena, settings_store_folder(arena, &settings)) &&
        store_open(arena, settings_store_folder(arena, &settings), &store, &err))
        events_edits(store, settings.run, &edits, &err);
    store_close(store);
    json_t *versions = json_array();
    for (size_t i = 0; i < edits.count; i++) {
        FilePatch unedited = {.file = edits.items[i].file, .before = edits.items[i].before};
        json_array_append_new(versions, message_from_patch(&(Patch){.items = &unedited, .count = 1}));
    }
    bool is_sent = channel_send(CHANNEL_FD, "earlier", json_pack("{s:o}", "versions", versions), CLOCK_NEVER, &err);
    return is_sent ? STATUS_FOUND : STATUS_ERROR;
}

static Status serve(Arena *arena, json_t *message) {
    if (strcmp(channel_type(message), "exit") == 0)
        return serve_exit(arena, message);
    if (strcmp(channel_type(message), "recall") == 0)
        return serve_recall(arena, message);
    return serve_crash(arena, message);
}

static Status run(Arena *arena, Options *options) {
    (void)options;
    /* A closed stderr or a limit on file sizes must be an error to report, not the end of the engine. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    fcntl(CHANNEL_FD, F_SETFD, FD_CLOEXEC);

    /* A pool ends its workers when it likes, and one may have just started an engine. */
    if (recv(CHANNEL_FD, &(char){0}, 1, MSG_PEEK) == 0)
        return STATUS_ERROR;
    Error err;
    json_t *message = channel_receive(CHANNEL_FD, CLOCK_NEVER, &err);
    if (!message) {
        paused_decline(CHANNEL_FD);
        return fail(&err, "cannot look into a crash");
    }
    Status status = serve(arena, message);
    json_decref(message);
    return status;
}

const Command cmd_engine = {.name = "__engine", .usage = "", .failure = STATUS_ERROR, .run = run};
