/* darn __engine: what a runtime starts at a crash. */
#include "cli/command.h"
#include "cli/registry.h"
#include "report/page.h"
#include "report/text.h"

#include <signal.h>

enum { CHANNEL_FD = 3 };

static Status run(Arena *arena, Options *options) {
    (void)options;
    /* A closed stderr or a limit on file sizes must be an error to report, not the end of the engine. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    Session session;
    Error err;
    if (!session_serve(arena, CHANNEL_FD, registry_parts(), &session, &err)) {
        error_prefix(&err, "cannot look into a crash");
        page_print_error(&err, NULL);
        return STATUS_ERROR;
    }
    Buf page = {.arena = arena};
    report_session(&page, &session);
    page_print(&page, stderr);
    bool healed = session.records.count && session.records.items[0].outcome == OUTCOME_HEALED;
    return healed ? STATUS_FOUND : STATUS_NOT_FOUND;
}

const Command cmd_engine = {.name = "__engine", .usage = "", .failure = STATUS_ERROR, .run = run};
