/* channel.h: framed JSON messages over a socket, as docs/protocol.md lays down. */
#pragma once

#include "base/error.h"

#include <jansson.h>
#include <stdint.h>

/* Adds the version and `type` to the object `fields`, sends it, and releases it. */
bool channel_send(int fd, const char *type, json_t *fields, int64_t deadline, Error *err);

/* The next message, which the caller releases. NULL at the deadline, if the peer is gone, or if it is malformed. */
json_t *channel_receive(int fd, int64_t deadline, Error *err);

/* The type of a message that was received. */
const char *channel_type(const json_t *message);
