#include "trace/host.h"

#include "base/clock.h"
#include "base/home.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/random.h"
#include "base/sockets.h"
#include "base/text.h"
#include "probe/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { TALK_MS = 5000, LEAST_BYTES = 1000 };

bool host_address(Arena *arena, const char *root, const char *session_name, SessionAddress *out, Error *err) {
    struct utsname machine = {0};
    uname(&machine);
    const char *key = str_format(arena, "%s\n%s\n%s", machine.nodename, root, session_name ? session_name : "");
    out->name = str_format(arena, "%016" PRIx64, hash_more(HASH_START, str_from(key)));
    out->session_name = session_name;
    out->folder = home_make_folder(arena, "sessions", err);
    return out->folder != NULL;
}

/* False once it has been told to stop. */
static bool serve_caller(TraceSession *session, int connection) {
    Error ignored;
    json_t *request =
        socket_peer_is_us(connection) ? channel_receive(connection, clock_now_ms() + TALK_MS, &ignored) : NULL;
    const char *line = json_string_value(json_object_get(request, "line"));
    size_t most_bytes = (size_t)MAX(json_integer_value(json_object_get(request, "most_bytes")), LEAST_BYTES);
    session->traced.caller = connection;
    json_t *answer = line ? trace_answer(session, str_from(line), most_bytes) : NULL;
    bool goes_on = !json_object_get(answer, "stopped");
    if (!goes_on)
        trace_close(session);
    if (answer)
        channel_send(connection, "answer", json_pack("{so}", "answer", answer), clock_now_ms() + TALK_MS, &ignored);
    json_decref(request);
    close(connection);
    return goes_on;
}

static void leave_the_terminal(void) {
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    setsid();
    for (int fd = STDIN_FILENO; nothing >= 0 && fd <= STDERR_FILENO; fd++)
        dup2(nothing, fd);
    if (chdir("/") != 0)
        _exit(EXIT_FAILURE);
}

static _Noreturn void serve(TraceSession *session, int listener, const char *path, ino_t socket_file, int64_t idle_ms) {
    struct pollfd watched[] = {{.fd = listener, .events = POLLIN}, {.fd = interrupt_descriptor(), .events = POLLIN}};
    leave_the_terminal();
    for (bool goes_on = true; goes_on;) {
        int64_t deadline = clock_now_ms() + idle_ms;
        if (TEMP_FAILURE_RETRY(poll(watched, COUNT(watched), clock_left_ms(deadline))) <= 0 || interrupt_is_pending())
            break;
        int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        goes_on = connection < 0 || serve_caller(session, connection);
    }
    struct stat status;
    if (stat(path, &status) == 0 && status.st_ino == socket_file) /* else a later session has the name */
        unlink(path);
    _exit(EXIT_SUCCESS);
}

static bool send_line(Arena *arena, int connection, Str line, size_t most_bytes, Error *err) {
    json_t *request = json_pack("{ss sI}", "line", text_valid(arena, line), "most_bytes", (json_int_t)most_bytes);
    return channel_send(connection, "command", request, clock_now_ms() + TALK_MS, err);
}

bool host_detach(Arena *arena, const SessionAddress *address, TraceSession *session, int64_t idle_ms, Error *err) {
    const char *path = path_join(arena, address->folder, address->name);
    int earlier = socket_call(address->folder, address->name);
    unlink(path);
    int listener = socket_listen(address->folder, address->name);
    int cause = errno;
    if (earlier >= 0) {
        send_line(arena, earlier, str_from("stop"), 0, err);
        close(earlier);
    }
    struct stat status;
    if (listener < 0 || stat(path, &status) != 0)
        return error_errno(err, cause, "cannot make the socket '%s'", path);
    fflush(NULL);
    pid_t host = fork();
    if (host == 0)
        serve(session, listener, path, status.st_ino, idle_ms);
    close(listener);
    return host > 0 || error_errno(err, errno, "cannot start the session's process");
}

json_t *host_ask(Arena *arena, const SessionAddress *address, Str line, size_t most_bytes) {
    Error err = {0};
    int connection = socket_call(address->folder, address->name);
    json_t *reply = NULL;
    if (connection >= 0 && socket_peer_is_us(connection) && send_line(arena, connection, line, most_bytes, &err))
        reply = channel_receive(connection, CLOCK_NEVER, &err);
    if (connection >= 0)
        close(connection);
    json_t *answer = json_incref(json_object_get(reply, "answer"));
    json_decref(reply);
    if (answer)
        return answer;
    if (address->session_name)
        error_record(&err, 0, "there is no session '%s' in this project", address->session_name);
    else
        error_record(&err, 0, "there is no session in this project");
    error_advise(&err, "one that is idle ends by itself; start another, as in: darn trace start -- python3 job.py");
    return trace_refusal(&err);
}
