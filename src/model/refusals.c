/* What a server's error means. The rules for trying again are those of the vendors' own clients. */
#include "base/keys.h"
#include "base/text.h"
#include "model/wire.h"

#include <jansson.h>
#include <string.h>

enum { MOST_QUOTED_BYTES = 300 };
enum {
    STATUS_BAD_REQUEST = 400,
    STATUS_UNAUTHORISED = 401,
    STATUS_FORBIDDEN = 403,
    STATUS_NOT_FOUND = 404,
    STATUS_TIMEOUT = 408,
    STATUS_CONFLICT = 409,
    STATUS_TOO_LARGE = 413,
    STATUS_TOO_MANY = 429,
    STATUS_SERVER_ERROR = 500,
};

static const char *message_of(Arena *arena, const char *text) {
    json_t *body = json_loads(text, 0, NULL);
    const json_t *error = json_object_get(body, "error");
    const json_t *places[] = {json_object_get(error, "message"), error, json_object_get(body, "message"),
                              json_object_get(body, "detail")};
    size_t place = 0;
    while (place < COUNT(places) && !json_is_string(places[place]))
        place++;
    Str message = str_from(keys_masked(arena, place < COUNT(places) ? json_string_value(places[place]) : text));
    message = str_trim(message);
    message.len = MIN(message.len, MOST_QUOTED_BYTES);
    const char *line = text_printable(arena, message);
    json_decref(body);
    return line;
}

static bool is_overflow(long status, const char *body) {
    static const char *const signs[] = {
        "context_length_exceeded", "exceed_context_size", "prompt is too long", "context length",
        "context window",          "context limit",       "context size"};
    for (size_t i = 0; i < COUNT(signs); i++)
        if (strcasestr(body, signs[i]))
            return true;
    return status == STATUS_TOO_LARGE;
}

static bool is_transient(const HttpResponse *response) {
    Str advice = http_header(response, "x-should-retry");
    if (str_is(advice, "true") || str_is(advice, "false"))
        return str_is(advice, "true");
    long status = response->status;
    return status == STATUS_TIMEOUT || status == STATUS_CONFLICT || status == STATUS_TOO_MANY ||
           status >= STATUS_SERVER_ERROR;
}

static const char *meaning_of(Arena *arena, const Endpoint *endpoint, long status) {
    if (status == STATUS_UNAUTHORISED || status == STATUS_FORBIDDEN)
        return endpoint->key ? str_format(arena, "the server refuses the key in %s", endpoint->key_variable)
                             : str_format(arena, "the server wants a key, and %s is not set", endpoint->key_variable);
    if (status == STATUS_NOT_FOUND && endpoint->name)
        return str_format(arena, "the model '%s' is not found at %s", endpoint->name, endpoint->url);
    if (status == STATUS_NOT_FOUND)
        return str_format(arena, "there is no model at %s (name one as URL#NAME)", endpoint->url);
    if (status == STATUS_TOO_MANY)
        return "the rate limit is reached";
    if (status >= STATUS_SERVER_ERROR)
        return "the server is failing or overloaded";
    if (status > 200 && status < STATUS_BAD_REQUEST)
        return "the server redirects, which darn does not follow";
    return "the server refuses the request";
}

Reply refusal_read(Arena *arena, const Endpoint *endpoint, const HttpResponse *response) {
    const char *body = text_valid(arena, response->body);
    Reply reply = {.kind = is_transient(response) ? REPLY_TRANSIENT : REPLY_REFUSED};
    const char *meaning = meaning_of(arena, endpoint, response->status);
    if (is_overflow(response->status, body)) {
        reply.kind = REPLY_OVERFLOW;
        meaning = "a prompt is too long for the model's context";
    } else if (strstr(body, "insufficient_quota")) {
        reply.kind = REPLY_REFUSED;
        meaning = "the account's quota is used up";
    }
    const char *message = message_of(arena, body);
    reply.trouble = str_format(arena, "%s (HTTP %ld%s%s)", meaning, response->status, message[0] ? ": " : "", message);
    return reply;
}
