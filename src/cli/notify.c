#include "cli/notify.h"

#include "base/clock.h"
#include "base/proc.h"
#include "report/json.h"
#include "report/page.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LIMIT_S = 10, SETTLE_MS = 2000, POLL_MS = 2, MAX_DESCRIPTOR = 64 };

static Str describe(const Session *session, const Record *record) {
    Arena *arena = session->arena;
    Details details = details_of(arena, session->store, record);
    json_t *event = json_object();
    json_object_set_new(event, "event", json_string(outcome_names[record->outcome]));
    json_object_set_new(event, "root", json_text(arena, session->settings.project.root));
    json_object_set_new(event, "store", json_text(arena, settings_store_folder(arena, &session->settings)));
    json_object_set_new(event, "record", report_json_details(arena, record, &details));
    char *text = json_dumps(event, JSON_ENSURE_ASCII);
    const char *line = str_format(arena, "%s\n", text ? text : "{}");
    free(text);
    json_decref(event);
    return str_from(line);
}

static bool run_command(Arena *arena, const char *command, Str input, Error *err) {
    const char *const argv[] = {"/bin/sh", "-c", command, NULL};
    ProcResult result;
    if (!proc_feed(arena, argv, input, LIMIT_S * 1000, &result, err))
        return false;
    if (result.end == PROC_TIMED_OUT)
        return error_set(err, "the command was stopped after %d s", LIMIT_S);
    if (result.end == PROC_SIGNALED)
        return error_set(err, "the command was killed by signal %d", result.code);
    return result.code == 0 || error_set(err, "the command exited with %d", result.code);
}

void notify_start(const Session *session, const Record *record) {
    if (!session->settings.notify)
        return;
    Str input = describe(session, record);
    Error err;
    pid_t child = fork();
    if (child < 0) {
        error_record(&err, errno, "--notify: cannot start the command");
        page_print_error(&err, NULL);
    }
    if (child != 0)
        return;
    setsid(); /* away from the program's terminal and its signals */
    for (int fd = STDERR_FILENO + 1; fd < MAX_DESCRIPTOR; fd++)
        close(fd); /* the program goes on only when its channel has closed */
    if (!run_command(session->arena, session->settings.notify, input, &err)) {
        error_prefix(&err, "--notify");
        page_print_error(&err, NULL);
    }
    _exit(EXIT_SUCCESS);
}

void notify_settle(void) {
    int64_t deadline = clock_now_ms() + SETTLE_MS;
    while (waitpid(-1, NULL, WNOHANG) >= 0 && clock_left_ms(deadline))
        poll(NULL, 0, POLL_MS);
}
