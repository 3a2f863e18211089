/* wire.h: one request to a model, and how it went, whoever the provider is. */
#pragma once

#include "model/endpoint.h"
#include "model/http.h"

#include <jansson.h>

typedef struct {
    const char *prompt; /* valid UTF-8 */
    long reply_tokens;
    const char *temperature; /* or NULL */
    long context_tokens;     /* for a server that must be told how much room to make */
} Request;

typedef enum {
    REPLY_WHOLE,
    REPLY_CUT_OFF,
    REPLY_USELESS,   /* empty or malformed, though another may not be */
    REPLY_TRANSIENT, /* worth sending again */
    REPLY_OVERFLOW,  /* the prompt is too long */
    REPLY_LATE,
    REPLY_REFUSED, /* and so will every other request be */
} ReplyKind;

typedef struct {
    ReplyKind kind;
    const char *text;                 /* NULL unless it is whole or cut off */
    const char *trouble;              /* NULL only if it is whole or late */
    long input_tokens, output_tokens; /* the first is 0 if the server does not count them */
    size_t unread_bytes;              /* what came in place of a text */
    int64_t wait_ms;                  /* before it is sent again; -1 if the server does not say */
    int64_t ms;
} Reply;

/* dialects.c */
HttpRequest dialect_write(Arena *arena, const Endpoint *endpoint, const Request *request);
/* A request with any body, which it releases. */
HttpRequest dialect_post(Arena *arena, const Endpoint *endpoint, json_t *body);
Reply dialect_read(Arena *arena, const Endpoint *endpoint, const HttpResponse *response);

/* refusals.c: for a response whose status is not 200. */
Reply refusal_read(Arena *arena, const Endpoint *endpoint, const HttpResponse *response);

/* command.c: runs `count` copies at once. */
void command_ask(Arena *arena, const char *command, const char *folder, const Request *request, int64_t deadline,
                 Reply *out, size_t count);
