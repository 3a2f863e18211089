#include "lang/prolog/reader.h"

#include "base/clock.h"
#include "base/path.h"
#include "lang/prolog/prolog.h"
#include "probe/channel.h"
#include "probe/message.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MS = 30000 };

static bool spawn(Reader *reader, const char *const *argv, int end) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, end, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, end, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    /* In a group of its own, Ctrl-C does not send it into its debugger. */
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t process = 0;
    bool ok = posix_spawn(&process, argv[0], &actions, &attributes, (char *const *)argv, environ) == 0;
    reader->process = ok ? process : 0;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return ok;
}

static bool launch(Arena *arena, Reader *reader) {
    const char *swipl = prolog_interpreter(arena, reader->plan);
    const char *script = path_join(arena, reader->plan->runtimes, "prolog/reader.pl");
    const char *argv[] = {swipl, "-q", "--no-packs", "-f", script, "-g", "darn_reader:main", "-t", "halt", NULL};
    int ends[2];
    if (!swipl || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    bool ok = spawn(reader, argv, ends[1]);
    close(ends[1]);
    if (ok)
        reader->channel = ends[0];
    else
        close(ends[0]);
    return ok;
}

static json_t *exchange(Reader *reader, const char *type, Str text) {
    int64_t deadline = clock_now_ms() + PATIENCE_MS;
    Error ignored;
    json_t *reply = NULL;
    if (channel_send(reader->channel, type, json_pack("{s:o}", "text", message_from_bytes(text)), deadline, &ignored))
        reply = channel_receive(reader->channel, deadline, &ignored);
    if (!reply) /* a late answer would be taken for the next */
        reader_stop(reader);
    return reply;
}

static bool may_declare_operators(Str text) {
    return str_contains(text, str_from("op(")) || str_contains(text, str_from("library("));
}

/* One file may use the operators that another declares, or imports. */
static void learn_operators(Arena *arena, Reader *reader) {
    const TestPlan *plan = reader->plan;
    for (size_t i = 0; i < plan->sources.count && reader->process; i++) {
        Str text;
        Error ignored;
        if (project_read_current(arena, plan->project, plan->sources.items[i], &text, &ignored) &&
            may_declare_operators(text))
            json_decref(exchange(reader, "check", text));
    }
}

json_t *reader_ask(Reader *reader, const char *type, Str text) {
    if (!reader->process && !reader->has_failed) {
        Arena scratch = {0};
        reader->has_failed = !launch(&scratch, reader);
        if (reader->process)
            learn_operators(&scratch, reader);
        arena_release(&scratch);
    }
    return reader->process ? exchange(reader, type, text) : NULL;
}

void reader_stop(Reader *reader) {
    if (!reader->process)
        return;
    close(reader->channel);
    kill(reader->process, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(reader->process, NULL, 0));
    reader->process = 0;
}
