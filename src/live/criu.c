#include "live/criu.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LEAST_MAJOR = 4, LEAST_MINOR = 1, CHECK_TIMEOUT_MS = 20000, REAPING_MS = 10000, RETRY_MS = 500 };

/* A line is `(time) Error (file:line): cause`. The first is nearest to the cause, but CRIU gets over one about its own
 * limits. */
static const char *first_error(Arena *arena, Str log) {
    while (log.len) {
        Str line = str_cut(&log, '\n');
        size_t cause = str_find(line, str_from("): "));
        if (str_contains(line, str_from("Error (")) && cause != SIZE_MAX && !str_contains(line, str_from("for self")))
            return text_printable(arena, str_skip(line, cause + strlen("): ")));
    }
    return "it gave no reason";
}

static bool ask(Arena *arena, const char *program, const char *word, Str *said) {
    const char *const argv[] = {"/bin/sh", "-c", "exec \"$0\" \"$1\" 2>&1", program, word, NULL};
    ProcResult result = {.output = str_from("")};
    Error ignored;
    bool has_run = proc_run(arena, argv, CHECK_TIMEOUT_MS, &result, &ignored);
    *said = str_copy(arena, result.output);
    return has_run && result.end == PROC_EXITED && result.code == 0;
}

Criu criu_find(Arena *arena) {
    Criu criu = {.program = path_find_program(arena, "criu")};
    criu.program = criu.program ? criu.program : path_resolve(arena, "/usr/sbin/criu");
    Str said;
    if (!criu.program || !ask(arena, criu.program, "--version", &said)) {
        criu.detail = "there is no criu on PATH; install CRIU 4.1 or later";
        return criu;
    }
    char *rest = NULL;
    long major = strtol(said.data + strcspn(said.data, "0123456789"), &rest, 10);
    long minor = rest[0] == '.' ? strtol(rest + 1, NULL, 10) : 0;
    const char *name = str_format(arena, "CRIU %ld.%ld", major, minor);
    if (major < LEAST_MAJOR || (major == LEAST_MAJOR && minor < LEAST_MINOR))
        criu.detail = str_format(arena, "%s is too old; install 4.1 or later", name);
    else if (geteuid() != 0)
        criu.detail = str_format(arena, "%s needs root, for darn and for the program", name);
    else if (!ask(arena, criu.program, "check", &said))
        criu.detail = str_format(arena, "%s does not work here: %s", name, first_error(arena, said));
    else
        criu = (Criu){criu.program, true, name};
    return criu;
}

/* It stays in this process's group and session, and keeps its streams, since what it restores takes them over. */
static bool run(Arena *arena, const Criu *criu, const char *verb, const char *folder, const Strings *more, Error *err) {
    const char *log = str_format(arena, "%s/%s.log", folder, verb);
    const char *const usual[] = {criu->program, verb, "--images-dir", folder,
                                 "--log-file",  log,  "--shell-job",  "--file-locks"};
    Strings argv = {0};
    for (size_t i = 0; i < COUNT(usual) + more->count; i++)
        LIST_PUSH(arena, &argv, i < COUNT(usual) ? usual[i] : more->items[i - COUNT(usual)]);
    LIST_PUSH(arena, &argv, NULL);
    pid_t child = fork();
    if (child < 0)
        return error_errno(err, errno, "cannot start CRIU");
    if (child == 0) {
        execv(criu->program, (char *const *)argv.items);
        _exit(EXIT_FAILURE);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (status == 0)
        return true;
    Str said = {0};
    file_read(arena, log, &said, err);
    error_record(err, 0, "CRIU cannot %s it: %s", verb, first_error(arena, said));
    return error_hint(err, "its log is %s", log);
}

bool criu_dump(Arena *arena, const Criu *criu, pid_t root, const char *folder, Error *err) {
    Strings more = {0};
    LIST_PUSH(arena, &more, str_format(arena, "--tree=%ld", (long)root));
    return run(arena, criu, "dump", folder, &more, err);
}

/* The processes need their old ids, which the system may be slow to free after the dump. */
static bool restore_when_free(Arena *arena, const Criu *criu, const char *folder, const Strings *more, Error *err) {
    int64_t deadline = clock_now_ms() + REAPING_MS;
    while (!run(arena, criu, "restore", folder, more, err)) {
        if (!strstr(err->text, "Can't fork for"))
            return false;
        if (clock_left_ms(deadline) == 0)
            return error_hint(err, "another process has that id; try again when it has ended");
        poll(NULL, 0, RETRY_MS);
        while (waitpid(-1, NULL, WNOHANG) > 0) /* what the failed try had made */
            continue;
    }
    return true;
}

bool criu_restore(Arena *arena, const Criu *criu, const char *folder, const Strings *inherited, pid_t *root,
                  Error *err) {
    const char *pid_file = path_join(arena, folder, "pid");
    unlink(pid_file);
    Strings more = {0};
    LIST_PUSH(arena, &more, "--restore-detached");
    LIST_PUSH(arena, &more, "--restore-sibling");
    LIST_PUSH(arena, &more, str_format(arena, "--pidfile=%s", pid_file));
    for (size_t i = 0; i < inherited->count; i++)
        LIST_PUSH(arena, &more, str_format(arena, "--inherit-fd=%s", inherited->items[i]));
    Str pid;
    if (!restore_when_free(arena, criu, folder, &more, err) || !file_read(arena, pid_file, &pid, err))
        return false;
    *root = (pid_t)strtol(pid.data, NULL, 10);
    return *root > 0 || error_set(err, "CRIU named no process in '%s'", pid_file);
}

/* CRIU writes this file last. */
bool criu_has_dumped(Arena *arena, const char *folder) {
    return path_is_file(path_join(arena, folder, "inventory.img"));
}
