/* sockets.h: Unix sockets between this user's processes. Each function fails with -1 or false, and errno set. */
#pragma once

#include <stdbool.h>
#include <sys/socket.h>

enum { SOCKET_NAME_BYTES = 100 };

/* By a name in a folder, whose path may be of any length. These do not block. */
int socket_listen(const char *folder, const char *name);
int socket_call(const char *folder, const char *name);

/* By a name that is in no folder, and lasts as long as its listener. Anyone may call it. */
int socket_listen_abstract(const char *name);
int socket_call_abstract(const char *name);

/* Zeroed if it fails. */
bool socket_peer(int connection, struct ucred *out);
bool socket_peer_is_us(int connection);

bool socket_send_descriptor(int connection, int descriptor);
int socket_receive_descriptor(int connection);
