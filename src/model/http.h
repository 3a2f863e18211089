/* http.h: POST requests, side by side. libcurl is loaded at the first, so that `darn run` starts without it. */
#pragma once

#include "base/error.h"

enum { MOST_REPLY_BYTES = 4 << 20 };

typedef struct {
    const char *url;
    Strings headers;
    Str body;
} HttpRequest;

typedef enum { HTTP_ANSWERED, HTTP_TIMED_OUT, HTTP_UNREACHABLE, HTTP_BROKEN, HTTP_TOO_LARGE } HttpEnd;

typedef struct {
    HttpEnd end;
    const char *trouble; /* libcurl's words, unless it was answered */
    long status;
    Str headers, body;
    int64_t ms;
} HttpResponse;

/* Sends `count` copies of the request. It ends at the deadline, or at an interrupt. False only without libcurl. */
bool http_post(Arena *arena, const HttpRequest *request, int64_t deadline, HttpResponse *out, size_t count, Error *err);

/* Empty if the response has none of that name. */
Str http_header(const HttpResponse *response, const char *name);
/* What the server asks for before another try; -1 if it does not say. */
int64_t http_retry_ms(const HttpResponse *response);
