#include "model/http.h"

#include "base/clock.h"
#include "base/interrupt.h"

#include <curl/curl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { CONNECT_MS = 10000, POLL_MS = 100 };

#define CURL_FUNCTIONS(EACH)                                                                                           \
    EACH(easy_init)                                                                                                    \
    EACH(easy_setopt)                                                                                                  \
    EACH(easy_getinfo)                                                                                                 \
    EACH(easy_strerror)                                                                                                \
    EACH(easy_cleanup)                                                                                                 \
    EACH(multi_init)                                                                                                   \
    EACH(multi_add_handle)                                                                                             \
    EACH(multi_remove_handle)                                                                                          \
    EACH(multi_perform)                                                                                                \
    EACH(multi_wait)                                                                                                   \
    EACH(multi_info_read)                                                                                              \
    EACH(multi_cleanup)                                                                                                \
    EACH(slist_append)                                                                                                 \
    EACH(slist_free_all)                                                                                               \
    EACH(getdate)

static struct {
#define DECLARE(name) __typeof__(curl_##name) *(name);
    CURL_FUNCTIONS(DECLARE)
#undef DECLARE
    bool is_loaded;
} curl;

static bool load(Error *err) {
    void *library = dlopen("libcurl.so.4", RTLD_NOW);
    library = library ? library : dlopen("libcurl-gnutls.so.4", RTLD_NOW);
    if (!library)
        return error_set(err, "libcurl cannot be loaded (on Debian: apt install libcurl4)");
    curl.is_loaded = true;
#define FIND(name)                                                                                                     \
    *(void **)&curl.name = dlsym(library, "curl_" #name);                                                              \
    curl.is_loaded = curl.is_loaded && curl.name;
    CURL_FUNCTIONS(FIND)
#undef FIND
    return curl.is_loaded || error_set(err, "this libcurl is too old");
}

typedef struct {
    CURL *handle;
    Buf headers, body;
    char trouble[CURL_ERROR_SIZE];
    bool is_done;
    CURLcode code;
    int64_t ended_ms;
} Transfer;

static size_t collect(char *bytes, size_t size, size_t count, void *self) {
    Buf *buffer = self;
    if (buffer->len + size * count > MOST_REPLY_BYTES)
        return 0;
    buf_add(buffer, (Str){bytes, size * count});
    return size * count;
}

/* A proxy would reach its own loopback. */
static bool is_loopback(const char *url) {
    const char *host = strstr(url, "://") + strlen("://");
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]", "0.0.0.0"};
    for (size_t i = 0; i < COUNT(names); i++)
        if (str_starts(str_from(host), names[i]) && strchr(":/", host[strlen(names[i])]))
            return true;
    return false;
}

/* Redirects are not followed, since the key would go with them. */
static void prepare(Transfer *transfer, const HttpRequest *request, struct curl_slist *headers) {
    CURL *handle = transfer->handle;
    curl.easy_setopt(handle, CURLOPT_URL, request->url);
    curl.easy_setopt(handle, CURLOPT_HTTPHEADER, headers);
    curl.easy_setopt(handle, CURLOPT_USERAGENT, "darn/" DARN_VERSION);
    curl.easy_setopt(handle, CURLOPT_POSTFIELDSIZE, (long)request->body.len);
    curl.easy_setopt(handle, CURLOPT_POSTFIELDS, request->body.data);
    curl.easy_setopt(handle, CURLOPT_WRITEFUNCTION, collect);
    curl.easy_setopt(handle, CURLOPT_WRITEDATA, &transfer->body);
    curl.easy_setopt(handle, CURLOPT_HEADERFUNCTION, collect);
    curl.easy_setopt(handle, CURLOPT_HEADERDATA, &transfer->headers);
    curl.easy_setopt(handle, CURLOPT_ERRORBUFFER, transfer->trouble);
    curl.easy_setopt(handle, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_MS);
    curl.easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
#if LIBCURL_VERSION_NUM >= 0x075700
    curl.easy_setopt(handle, CURLOPT_QUICK_EXIT, 1L); /* or a lookup that hangs would be waited for */
#endif
    if (getenv("SSL_CERT_FILE"))
        curl.easy_setopt(handle, CURLOPT_CAINFO, getenv("SSL_CERT_FILE"));
    if (is_loopback(request->url))
        curl.easy_setopt(handle, CURLOPT_NOPROXY, "*");
}

static void note_endings(CURLM *multi, Transfer *transfers, size_t count) {
    int left = 0;
    for (const CURLMsg *message; (message = curl.multi_info_read(multi, &left));) {
        for (Transfer *transfer = transfers; transfer < transfers + count; transfer++) {
            if (message->msg == CURLMSG_DONE && message->easy_handle == transfer->handle) {
                transfer->is_done = true;
                transfer->code = message->data.result;
                transfer->ended_ms = clock_now_ms();
            }
        }
    }
}

static void drive(CURLM *multi, Transfer *transfers, size_t count, int64_t deadline) {
    int running = 0;
    while (curl.multi_perform(multi, &running) == CURLM_OK) {
        note_endings(multi, transfers, count);
        if (!running || !clock_left_ms(deadline) || interrupt_is_pending())
            return;
        curl.multi_wait(multi, NULL, 0, MIN(clock_left_ms(deadline), POLL_MS), NULL);
    }
}

static HttpEnd end_of(const Transfer *transfer) {
    if (!transfer->is_done)
        return HTTP_TIMED_OUT;
    switch (transfer->code) {
    case CURLE_OK:
        return HTTP_ANSWERED;
    case CURLE_WRITE_ERROR:
        return HTTP_TOO_LARGE;
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_HTTP2_STREAM:
        return HTTP_BROKEN;
    default:
        return HTTP_UNREACHABLE;
    }
}

static HttpResponse response_of(Arena *arena, const Transfer *transfer, int64_t start_ms) {
    HttpResponse response = {
        .end = end_of(transfer), .headers = buf_str(&transfer->headers), .body = buf_str(&transfer->body)};
    response.ms = (transfer->is_done ? transfer->ended_ms : clock_now_ms()) - start_ms;
    response.trouble =
        str_format(arena, "%s", transfer->trouble[0] ? transfer->trouble : curl.easy_strerror(transfer->code));
    curl.easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &response.status);
    return response;
}

bool http_post(Arena *arena, const HttpRequest *request, int64_t deadline, HttpResponse *out, size_t count,
               Error *err) {
    if (!curl.is_loaded && !load(err))
        return false;
    int64_t start_ms = clock_now_ms();
    struct curl_slist *headers = curl.slist_append(NULL, "Expect:"); /* many small servers never say "100 Continue" */
    for (size_t i = 0; i < request->headers.count; i++)
        headers = curl.slist_append(headers, request->headers.items[i]);
    Transfer *transfers = ARENA_NEW(arena, Transfer, count);
    for (size_t i = 0; i < count; i++) {
        transfers[i] = (Transfer){.handle = curl.easy_init(), .headers.arena = arena, .body.arena = arena};
        prepare(&transfers[i], request, headers);
    }
    CURLM *multi = curl.multi_init();
    for (size_t i = 0; i < count; i++)
        curl.multi_add_handle(multi, transfers[i].handle);
    drive(multi, transfers, count, deadline);
    for (size_t i = 0; i < count; i++) {
        out[i] = response_of(arena, &transfers[i], start_ms);
        curl.multi_remove_handle(multi, transfers[i].handle);
        curl.easy_cleanup(transfers[i].handle);
    }
    curl.multi_cleanup(multi);
    curl.slist_free_all(headers);
    return true;
}

Str http_header(const HttpResponse *response, const char *name) {
    for (Str rest = response->headers; rest.len;) {
        Str value = str_cut(&rest, '\n');
        Str key = str_cut(&value, ':');
        if (key.len == strlen(name) && strncasecmp(key.data, name, key.len) == 0)
            return str_trim(value);
    }
    return str_from("");
}

/* -1 unless the header is a number, or where that is allowed a date. */
static double header_ms(const HttpResponse *response, const char *name, double unit_ms, bool may_be_date) {
    char text[64];
    snprintf(text, sizeof text, "%.*s", STR_ARGS(http_header(response, name)));
    char *end = NULL;
    double number = strtod(text, &end);
    if (text[0] && !*end)
        return number >= 0 ? number * unit_ms : -1;
    time_t date = may_be_date && text[0] && curl.getdate ? curl.getdate(text, NULL) : -1;
    return date < 0 ? -1 : MAX((double)date * 1000 - (double)clock_wall_ms(), 0);
}

int64_t http_retry_ms(const HttpResponse *response) {
    double ms = header_ms(response, "retry-after-ms", 1, false);
    ms = ms >= 0 ? ms : header_ms(response, "retry-after", 1000, true);
    return (int64_t)MIN(ms, INT32_MAX);
}
