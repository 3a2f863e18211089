#include "probe/channel.h"

#include "base/clock.h"

#include <ctype.h>
#include <endian.h>
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PROTOCOL_VERSION = 1, MAX_MESSAGE_BYTES = 64 << 20, ESCAPE_BYTES = 6 };

static bool wait_for(int fd, short events, int64_t deadline, Error *err) {
    struct pollfd watched = {.fd = fd, .events = events};
    long ready = TEMP_FAILURE_RETRY(poll(&watched, 1, clock_left_ms(deadline)));
    if (ready < 0)
        return error_errno(err, errno, "cannot wait for the program");
    return ready ? true : error_set(err, "the program did not answer in time");
}

static bool send_all(int fd, Str bytes, int64_t deadline, Error *err) {
    while (bytes.len) {
        if (!wait_for(fd, POLLOUT, deadline, err))
            return false;
        ssize_t sent = send(fd, bytes.data, bytes.len, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent < 0 && errno != EINTR && errno != EAGAIN)
            return error_errno(err, errno, "cannot reach the program");
        if (sent > 0)
            bytes = str_skip(bytes, (size_t)sent);
    }
    return true;
}

static bool receive_all(int fd, void *into, size_t wanted, int64_t deadline, Error *err) {
    for (size_t have = 0; have < wanted;) {
        if (!wait_for(fd, POLLIN, deadline, err))
            return false;
        ssize_t got = recv(fd, (char *)into + have, wanted - have, MSG_DONTWAIT);
        if (got == 0)
            return error_set(err, "the program closed the connection");
        if (got < 0 && errno != EINTR && errno != EAGAIN)
            return error_errno(err, errno, "cannot hear from the program");
        if (got > 0)
            have += (size_t)got;
    }
    return true;
}

static bool send_frame(int fd, Str body, int64_t deadline, Error *err) {
    if (body.len > MAX_MESSAGE_BYTES)
        return error_set(err, "a message of %zu bytes is too large to send", body.len);
    uint32_t header = htole32((uint32_t)body.len);
    return send_all(fd, (Str){(const char *)&header, sizeof header}, deadline, err) &&
           send_all(fd, body, deadline, err);
}

bool channel_send(int fd, const char *type, json_t *fields, int64_t deadline, Error *err) {
    json_object_set_new(fields, "v", json_integer(PROTOCOL_VERSION));
    json_object_set_new(fields, "type", json_string(type));
    char *body = json_dumps(fields, JSON_COMPACT);
    json_decref(fields);
    if (!body)
        return error_set(err, "cannot encode a '%s' message", type);
    bool ok = send_frame(fd, str_from(body), deadline, err);
    free(body);
    return ok;
}

/* The surrogate half that a \uXXXX escape at `at` spells: 1 for high, 2 for low, 0 for anything else. */
static int surrogate_half(const char *at, const char *end) {
    if (end - at < ESCAPE_BYTES || at[0] != '\\' || at[1] != 'u' || tolower((unsigned char)at[2]) != 'd')
        return 0;
    int digit = tolower((unsigned char)at[3]);
    return (digit >= '8') + (digit >= 'c');
}

/* A Python string may hold half of a surrogate pair, for a byte that it could not decode. jansson would refuse the
 * whole message for it. */
static void replace_lone_surrogates(char *at, const char *end) {
    while (at < end) {
        int half = surrogate_half(at, end);
        if (half == 1 && surrogate_half(at + ESCAPE_BYTES, end) == 2) {
            at += 2 * ESCAPE_BYTES;
            continue;
        }
        for (int i = 2; half && i < ESCAPE_BYTES; i++)
            at[i] = "\\ufffd"[i];
        at += *at == '\\' && at + 1 < end ? 2 : 1;
    }
}

static json_t *parse(char *body, size_t len, Error *err) {
    replace_lone_surrogates(body, body + len);
    json_error_t syntax;
    json_t *message = json_loadb(body, len, JSON_ALLOW_NUL, &syntax);
    if (!message)
        error_record(err, 0, "the program sent malformed JSON: %s", syntax.text);
    else if (json_integer_value(json_object_get(message, "v")) != PROTOCOL_VERSION || !channel_type(message))
        error_record(err, 0, "the program's runtime does not speak version %d of the protocol", PROTOCOL_VERSION);
    else
        return message;
    json_decref(message);
    return NULL;
}

json_t *channel_receive(int fd, int64_t deadline, Error *err) {
    uint32_t header = 0;
    if (!receive_all(fd, &header, sizeof header, deadline, err))
        return NULL;
    size_t len = le32toh(header);
    if (len > MAX_MESSAGE_BYTES) {
        error_record(err, 0, "the program sent a message of %zu bytes, which is too large", len);
        return NULL;
    }
    Arena scratch = {0};
    char *body = ARENA_NEW(&scratch, char, len);
    json_t *message = receive_all(fd, body, len, deadline, err) ? parse(body, len, err) : NULL;
    arena_release(&scratch);
    return message;
}

const char *channel_type(const json_t *message) {
    return json_string_value(json_object_get(message, "type"));
}
