#include "base/sockets.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

enum { BACKLOG = 64 };

typedef enum { AS_LISTENER, AS_CALLER } Side;

static void close_quietly(int fd) {
    int failure = errno;
    close(fd);
    errno = failure;
}

static int open_socket(const struct sockaddr_un *address, Side side, int flags) {
    const struct sockaddr *any = (const struct sockaddr *)address;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0);
    if (fd < 0)
        return -1;
    if (side == AS_CALLER ? connect(fd, any, sizeof *address) == 0
                          : bind(fd, any, sizeof *address) == 0 && listen(fd, BACKLOG) == 0)
        return fd;
    close_quietly(fd);
    return -1;
}

/* An address holds only 108 bytes, so the folder is named by a descriptor. */
static int open_in_folder(const char *folder, const char *name, Side side) {
    int folder_fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder_fd < 0)
        return -1;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    (void)snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", folder_fd, name);
    int fd = open_socket(&address, side, SOCK_NONBLOCK);
    close_quietly(folder_fd);
    return fd;
}

static int open_abstract(const char *name, Side side) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    (void)snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "%s", name);
    return open_socket(&address, side, side == AS_LISTENER ? SOCK_NONBLOCK : 0);
}

int socket_listen(const char *folder, const char *name) {
    return open_in_folder(folder, name, AS_LISTENER);
}

int socket_call(const char *folder, const char *name) {
    return open_in_folder(folder, name, AS_CALLER);
}

int socket_listen_abstract(const char *name) {
    return open_abstract(name, AS_LISTENER);
}

int socket_call_abstract(const char *name) {
    return open_abstract(name, AS_CALLER);
}

bool socket_peer(int connection, struct ucred *out) {
    socklen_t size = sizeof *out;
    *out = (struct ucred){0};
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, out, &size) == 0;
}

bool socket_peer_is_us(int connection) {
    struct ucred peer;
    if (!socket_peer(connection, &peer))
        return false;
    errno = EACCES;
    return peer.uid == geteuid();
}

typedef struct {
    char byte;
    struct iovec vector;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message;
} Parcel;

static struct msghdr *prepare(Parcel *parcel) {
    *parcel = (Parcel){.vector = {&parcel->byte, 1}};
    parcel->message = (struct msghdr){.msg_iov = &parcel->vector,
                                      .msg_iovlen = 1,
                                      .msg_control = parcel->control,
                                      .msg_controllen = sizeof parcel->control};
    return &parcel->message;
}

bool socket_send_descriptor(int connection, int descriptor) {
    Parcel parcel;
    struct msghdr *message = prepare(&parcel);
    struct cmsghdr header = {
        .cmsg_len = CMSG_LEN(sizeof descriptor), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(parcel.control, &header, sizeof header);
    memcpy(parcel.control + CMSG_LEN(0), &descriptor, sizeof descriptor);
    return sendmsg(connection, message, MSG_NOSIGNAL) == 1;
}

int socket_receive_descriptor(int connection) {
    Parcel parcel;
    struct msghdr *message = prepare(&parcel);
    int descriptor = -1;
    if (TEMP_FAILURE_RETRY(recvmsg(connection, message, MSG_CMSG_CLOEXEC)) == 1 && message->msg_controllen)
        memcpy(&descriptor, parcel.control + CMSG_LEN(0), sizeof descriptor);
    return descriptor;
}
