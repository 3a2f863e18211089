#include "live/door.h"

#include "base/clock.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { BACKLOG = 16, MAX_HOST_BYTES = 40, OPENING_MS = 10000, POLL_MS = 20 };

typedef enum { AS_LISTENER, AS_CALLER } Role;

/* A store may be shared over a network, and a socket takes connections only on the machine that made it. */
static const char *prefix_for_this_machine(Arena *arena) {
    struct utsname machine = {0};
    uname(&machine);
    return str_format(arena, "held-%.*s@", MAX_HOST_BYTES, path_base(machine.nodename));
}

const char *door_new_name(Arena *arena) {
    return str_format(arena, "%s%ld-%" PRId64, prefix_for_this_machine(arena), (long)getpid(), clock_wall_ms());
}

static bool attach(int fd, const struct sockaddr_un *address, Role role) {
    if (role == AS_CALLER)
        return connect(fd, (const struct sockaddr *)address, sizeof *address) == 0;
    return bind(fd, (const struct sockaddr *)address, sizeof *address) == 0 && listen(fd, BACKLOG) == 0;
}

/* -1, with errno set, on failure. An address holds only 108 bytes, so the folder is named by a descriptor. */
static int open_socket(const char *folder, const char *name, Role role) {
    int folder_fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder_fd < 0)
        return -1;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", folder_fd, name);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    bool ok = fd >= 0 && attach(fd, &address, role);
    int failure = errno;
    close(folder_fd);
    if (!ok && fd >= 0)
        close(fd);
    errno = failure;
    return ok ? fd : -1;
}

int door_open(Arena *arena, const char *folder, const char *name, Error *err) {
    int listener = open_socket(folder, name, AS_LISTENER);
    int failure = errno;
    if (listener < 0)
        error_record(err, failure, "cannot make the socket '%s'", path_join(arena, folder, name));
    return listener;
}

void door_close(Arena *arena, const char *folder, const char *name, int listener) {
    unlink(path_join(arena, folder, name));
    if (listener >= 0)
        close(listener);
}

int door_knock(Arena *arena, const char *folder, const char *name, Error *err) {
    int connection = open_socket(folder, name, AS_CALLER);
    int failure = errno;
    if (connection >= 0)
        return connection;
    error_record(err, failure, "cannot reach the held program through '%s'", path_join(arena, folder, name));
    if (failure == EACCES)
        error_advise(err, "only the user who runs a program may resume it");
    else if (!str_starts(str_from(name), prefix_for_this_machine(arena)))
        error_advise(err, "it was held on another machine, and can be resumed only there");
    return -1;
}

bool door_check_peer(int connection, Error *err) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0)
        return error_errno(err, errno, "cannot tell who is at the other end");
    if (peer.uid != geteuid())
        return error_set(err, "only the user who runs a program may resume it (users %u and %u differ)", peer.uid,
                         geteuid());
    return true;
}

bool door_is_shut(const char *folder, const char *name) {
    int connection = open_socket(folder, name, AS_CALLER);
    if (connection < 0)
        return errno == ECONNREFUSED || errno == ENOENT;
    close(connection);
    return false;
}

bool door_await(const char *folder, const char *name) {
    int64_t deadline = clock_now_ms() + OPENING_MS;
    while (door_is_shut(folder, name) && clock_left_ms(deadline))
        poll(NULL, 0, POLL_MS);
    return !door_is_shut(folder, name);
}

pid_t door_listener(const char *folder, const char *name) {
    struct ucred peer = {0};
    socklen_t size = sizeof peer;
    int connection = open_socket(folder, name, AS_CALLER);
    if (connection >= 0) {
        getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size);
        close(connection);
    }
    return peer.pid;
}

bool door_sweep(Arena *arena, Store *store, Error *err) {
    Records records;
    if (!store_list(store, &records, err))
        return false;
    const char *here = prefix_for_this_machine(arena);
    for (size_t i = 0; i < records.count; i++) {
        const Record *record = &records.items[i];
        bool is_held_here = record->outcome == OUTCOME_HELD && record->hold && str_starts(str_from(record->hold), here);
        if (!is_held_here || !door_is_shut(store_folder(store), record->hold))
            continue;
        if (!store_end_hold(store, record->id, "darn's engine was killed, alone or with the program", err))
            return false;
        unlink(path_join(arena, store_folder(store), path_base(record->hold)));
    }
    return true;
}
