/* The three chat protocols. Nothing optional is sent unless the user asked for it, since some model refuses each. */
#include "base/keys.h"
#include "base/text.h"
#include "model/wire.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static json_t *body_of(const Endpoint *endpoint, const Request *request) {
    json_t *body = json_pack("{s:[{s:s, s:s}]}", "messages", "role", "user", "content", request->prompt);
    json_t *options = body;
    if (endpoint->name)
        json_object_set_new(body, "model", json_string(endpoint->name));
    if (endpoint->provider == PROVIDER_OLLAMA) {
        /* Left to itself, it cuts a long prompt without a word. */
        options = json_pack("{s:I, s:I}", "num_predict", (json_int_t)request->reply_tokens, "num_ctx",
                            (json_int_t)request->context_tokens);
        json_object_set_new(body, "options", options);
        json_object_set_new(body, "stream", json_false());
        json_object_set_new(body, "truncate", json_false());
        json_object_set_new(body, "shift", json_false());
    } else {
        const char *limit = endpoint->provider == PROVIDER_OPENAI ? "max_completion_tokens" : "max_tokens";
        json_object_set_new(body, limit, json_integer(request->reply_tokens));
    }
    if (request->temperature)
        json_object_set_new(options, "temperature", json_real(strtod(request->temperature, NULL)));
    return body;
}

HttpRequest dialect_post(Arena *arena, const Endpoint *endpoint, json_t *body) {
    HttpRequest http = {.url = endpoint->url};
    LIST_PUSH(arena, &http.headers, "Content-Type: application/json");
    if (endpoint->provider == PROVIDER_ANTHROPIC)
        LIST_PUSH(arena, &http.headers, "anthropic-version: 2023-06-01");
    if (endpoint->key) {
        bool is_bearer = strcmp(endpoint->key_variable, KEY_OF_ANTHROPIC) != 0;
        LIST_PUSH(arena, &http.headers,
                  str_format(arena, "%s %s", is_bearer ? "Authorization: Bearer" : "x-api-key:", endpoint->key));
    }
    char *text = json_dumps(body, JSON_COMPACT);
    http.body = str_copy(arena, str_from(text ? text : ""));
    free(text);
    json_decref(body);
    return http;
}

HttpRequest dialect_write(Arena *arena, const Endpoint *endpoint, const Request *request) {
    return dialect_post(arena, endpoint, body_of(endpoint, request));
}

/* What the protocols say in their different places. */
typedef struct {
    bool is_chat;
    const json_t *content;
    const char *stop;
    const json_t *input_tokens, *output_tokens;
} Fields;

static Fields fields_of(Provider provider, const json_t *body) {
    const json_t *usage = json_object_get(body, "usage");
    if (provider == PROVIDER_ANTHROPIC)
        return (Fields){json_is_array(json_object_get(body, "content")), json_object_get(body, "content"),
                        json_string_value(json_object_get(body, "stop_reason")), json_object_get(usage, "input_tokens"),
                        json_object_get(usage, "output_tokens")};
    if (provider == PROVIDER_OLLAMA) {
        const json_t *message = json_object_get(body, "message");
        return (Fields){json_is_object(message), json_object_get(message, "content"),
                        json_string_value(json_object_get(body, "done_reason")),
                        json_object_get(body, "prompt_eval_count"), json_object_get(body, "eval_count")};
    }
    const json_t *choice = json_array_get(json_object_get(body, "choices"), 0);
    const json_t *message = json_object_get(choice, "message");
    return (Fields){json_is_object(message), json_object_get(message, "content"),
                    json_string_value(json_object_get(choice, "finish_reason")),
                    json_object_get(usage, "prompt_tokens"), json_object_get(usage, "completion_tokens")};
}

/* Content is a text, null, or blocks of which only some are text. */
static const char *text_of(Arena *arena, const json_t *content) {
    Buf text = {.arena = arena};
    if (json_is_string(content))
        buf_add_text(&text, json_string_value(content));
    for (size_t i = 0; i < json_array_size(content); i++) {
        const json_t *block = json_array_get(content, i);
        const char *type = json_string_value(json_object_get(block, "type"));
        if (type && strcmp(type, "text") == 0 && json_is_string(json_object_get(block, "text")))
            buf_add_text(&text, json_string_value(json_object_get(block, "text")));
    }
    return buf_str(&text).data;
}

static long count_of(const json_t *number) {
    return (long)MIN(MAX(json_integer_value(number), 0), INT32_MAX);
}

static Reply reply_of(Arena *arena, const Fields *fields) {
    static const char *const cuts[] = {"length", "max_tokens", "model_context_window_exceeded"};
    static const char *const filters[] = {"content_filter", "refusal"};
    const char *stop = fields->stop ? fields->stop : "";
    bool is_cut = name_index(cuts, COUNT(cuts), stop) >= 0;
    Reply reply = {.input_tokens = count_of(fields->input_tokens), .output_tokens = count_of(fields->output_tokens)};
    const char *text = text_of(arena, fields->content);
    if (str_trim(str_from(text)).len) {
        reply.text = text;
        reply.kind = is_cut ? REPLY_CUT_OFF : REPLY_WHOLE;
        reply.trouble = is_cut ? "a reply was cut off (see --model-reply-tokens)" : NULL;
        return reply;
    }
    reply.kind = REPLY_USELESS;
    if (is_cut)
        reply.trouble = "a reply was cut off before it began, as by long reasoning (see --model-reply-tokens)";
    else if (name_index(filters, COUNT(filters), stop) >= 0)
        reply.trouble = "the model declined to reply";
    else
        reply.trouble = "a reply was empty";
    return reply;
}

static Reply read_answer(Arena *arena, const Endpoint *endpoint, const HttpResponse *response) {
    if (response->status != 200)
        return refusal_read(arena, endpoint, response);
    json_t *body = json_loads(text_valid(arena, response->body), JSON_ALLOW_NUL, NULL);
    Fields fields = fields_of(endpoint->provider, body);
    Reply reply = {.kind = REPLY_USELESS, .unread_bytes = response->body.len};
    if (fields.is_chat)
        reply = reply_of(arena, &fields);
    else if (json_object_get(body, "error")) /* a gateway may have sent its status before it knew */
        reply = refusal_read(arena, endpoint, response);
    else
        reply.trouble = body ? "a reply was JSON, but no chat message" : "a reply was not JSON";
    json_decref(body);
    return reply;
}

Reply dialect_read(Arena *arena, const Endpoint *endpoint, const HttpResponse *response) {
    Reply reply = {.kind = REPLY_LATE};
    if (response->end == HTTP_ANSWERED) {
        reply = read_answer(arena, endpoint, response);
    } else if (response->end == HTTP_TOO_LARGE) {
        reply =
            (Reply){.kind = REPLY_USELESS, .trouble = "a reply ran to megabytes", .unread_bytes = response->body.len};
    } else if (response->end != HTTP_TIMED_OUT) {
        const char *what = response->end == HTTP_BROKEN ? "the connection broke" : "the server cannot be reached";
        reply = (Reply){.kind = REPLY_TRANSIENT, .trouble = str_format(arena, "%s: %s", what, response->trouble)};
    }
    reply.wait_ms = http_retry_ms(response);
    reply.ms = response->ms;
    return reply;
}
