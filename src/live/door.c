#include "live/door.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/sockets.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { MAX_HOST_BYTES = 40, OPENING_MS = 10000, POLL_MS = 20 };

/* A store may be shared over a network, and a socket takes connections only on the machine that made it. */
static const char *prefix_for_this_machine(Arena *arena) {
    struct utsname machine = {0};
    uname(&machine);
    return str_format(arena, "held-%.*s@", MAX_HOST_BYTES, path_base(machine.nodename));
}

const char *door_new_name(Arena *arena) {
    return str_format(arena, "%s%ld-%" PRId64, prefix_for_this_machine(arena), (long)getpid(), clock_wall_ms());
}

int door_open(Arena *arena, const char *folder, const char *name, Error *err) {
    int listener = socket_listen(folder, name);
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
    int connection = socket_call(folder, name);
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
    if (!socket_peer(connection, &peer))
        return error_errno(err, errno, "cannot tell who is at the other end");
    if (peer.uid != geteuid())
        return error_set(err, "only the user who runs a program may resume it (users %u and %u differ)", peer.uid,
                         geteuid());
    return true;
}

bool door_is_shut(const char *folder, const char *name) {
    int connection = socket_call(folder, name);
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
    int connection = socket_call(folder, name);
    if (connection >= 0) {
        socket_peer(connection, &peer);
        close(connection);
    }
    return peer.pid;
}

bool door_sweep(Arena *arena, Store *store, Error *err) {
    Records records;
    if (!store_list_holds(store, &records, err))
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
