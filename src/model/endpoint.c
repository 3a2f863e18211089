#include "model/endpoint.h"

#include "base/keys.h"

#include <stdlib.h>
#include <string.h>

/* A hosted model may reason at length before it replies, and that counts. */
enum { HOSTED_REPLY_TOKENS = 8192, LOCAL_REPLY_TOKENS = 2048 };

typedef struct {
    const char *prefix;
    Provider provider;
    const char *address_variable, *usual_address, *path;
    const char *key_variable;
    long reply_tokens;
} Vendor;

static const Vendor vendors[] = {
    {"openai:", PROVIDER_OPENAI, "OPENAI_BASE_URL", "https://api.openai.com/v1", "/chat/completions", KEY_OF_OPENAI,
     HOSTED_REPLY_TOKENS},
    {"anthropic:", PROVIDER_ANTHROPIC, "ANTHROPIC_BASE_URL", "https://api.anthropic.com", "/v1/messages",
     KEY_OF_ANTHROPIC, HOSTED_REPLY_TOKENS},
    {"ollama:", PROVIDER_OLLAMA, "OLLAMA_HOST", "http://127.0.0.1:11434", "/api/chat", KEY_OF_OLLAMA,
     LOCAL_REPLY_TOKENS},
};

static const Vendor *vendor_of(const char *spec) {
    for (size_t i = 0; i < COUNT(vendors); i++)
        if (str_starts(str_from(spec), vendors[i].prefix))
            return &vendors[i];
    return NULL;
}

void endpoint_find_address(ModelSettings *settings) {
    const Vendor *vendor = vendor_of(settings->spec);
    const char *address = vendor ? getenv(vendor->address_variable) : NULL;
    settings->address = address && address[0] ? address : NULL;
}

static bool is_url(Str text) {
    return str_starts(text, "http://") || str_starts(text, "https://");
}

static Str without_last_slashes(Str url) {
    while (str_ends(url, "/"))
        url.len--;
    return url;
}

static Str after_scheme(Str url) {
    return str_skip(url, str_find(url, str_from("://")) + strlen("://"));
}

/* It is never quoted, since it may hold a password. */
static bool check_url(Str url, const char *key_variable, Error *err) {
    if (!is_url(url))
        return error_set(err, "the address is not an http or https URL");
    Str rest = after_scheme(url);
    Str host = str_cut(&rest, '/');
    if (memchr(host.data, '@', host.len)) {
        error_record(err, 0, "the URL holds a user's name or a password, which reports would show");
        return error_hint(err, "put the key into %s", key_variable);
    }
    return host.len > 0 || error_set(err, "the URL names no host");
}

/* Ollama's variable may lack the scheme, and then also the host or the port. */
static Str ollama_url(Arena *arena, Str address) {
    if (str_contains(address, str_from("://")))
        return address;
    Str host = str_cut(&address, '/');
    bool has_port = memchr(host.data, ':', host.len) && !str_ends(host, "]");
    return str_from(str_format(arena, "http://%s%.*s%s/%.*s", str_starts(host, ":") ? "127.0.0.1" : "", STR_ARGS(host),
                               has_port ? "" : ":11434", STR_ARGS(address)));
}

static bool read_vendor(Arena *arena, const ModelSettings *settings, const Vendor *vendor, Endpoint *out, Error *err) {
    *out = (Endpoint){.provider = vendor->provider,
                      .name = settings->spec + strlen(vendor->prefix),
                      .key_variable = vendor->key_variable,
                      .reply_tokens = vendor->reply_tokens};
    if (!out->name[0])
        return error_set(err, "'%s' lacks the name of a model", settings->spec);
    if (vendor->provider == PROVIDER_ANTHROPIC && !key_named(KEY_OF_ANTHROPIC) && key_named(TOKEN_OF_ANTHROPIC))
        out->key_variable = TOKEN_OF_ANTHROPIC;
    Str address = str_trim(str_from(settings->address ? settings->address : vendor->usual_address));
    if (vendor->provider == PROVIDER_OLLAMA)
        address = ollama_url(arena, address);
    if (!check_url(address, out->key_variable, err))
        return error_wrap(err, "%s", vendor->address_variable);
    out->url = str_format(arena, "%.*s%s", STR_ARGS(without_last_slashes(address)), vendor->path);
    return true;
}

static bool read_server(Arena *arena, Str spec, Endpoint *out, Error *err) {
    Str query = str_cut(&spec, '#');
    Str url = str_cut(&query, '?');
    if (!check_url(url, KEY_OF_A_SERVER, err))
        return false;
    url = without_last_slashes(url);
    bool has_path = str_contains(after_scheme(url), str_from("/"));
    const char *rest = has_path ? "/chat/completions" : "/v1/chat/completions";
    *out = (Endpoint){.provider = PROVIDER_SERVER,
                      .name = spec.len ? str_copy(arena, spec).data : NULL,
                      .key_variable = KEY_OF_A_SERVER,
                      .reply_tokens = LOCAL_REPLY_TOKENS};
    out->url = str_format(arena, "%.*s%s%s%.*s", STR_ARGS(url), str_ends(url, "/chat/completions") ? "" : rest,
                          query.len ? "?" : "", STR_ARGS(query));
    return true;
}

static bool read_place(Arena *arena, const ModelSettings *settings, Endpoint *out, Error *err) {
    Str spec = str_from(settings->spec);
    if (vendor_of(settings->spec))
        return read_vendor(arena, settings, vendor_of(settings->spec), out, err);
    if (is_url(spec))
        return read_server(arena, spec, out, err);
    if (!str_starts(spec, "cmd:")) {
        error_record(err, 0, "'%s' does not say who serves the model", keys_masked(arena, settings->spec));
        return error_hint(err, "write openai:NAME, anthropic:NAME, ollama:NAME, cmd:PROGRAM or a server's URL");
    }
    *out = (Endpoint){
        .provider = PROVIDER_COMMAND, .name = settings->spec + strlen("cmd:"), .reply_tokens = HOSTED_REPLY_TOKENS};
    return out->name[0] || error_set(err, "'cmd:' lacks a program");
}

bool endpoint_read(Arena *arena, const ModelSettings *settings, Endpoint *out, Error *err) {
    if (!read_place(arena, settings, out, err))
        return false;
    const char *key = out->key_variable ? key_named(out->key_variable) : NULL;
    out->key = key ? str_copy(arena, str_trim(str_from(key))).data : NULL;
    if (settings->reply_tokens)
        out->reply_tokens = settings->reply_tokens;
    return true;
}

bool endpoint_check_key(const Endpoint *endpoint, Error *err) {
    if (endpoint->key && strpbrk(endpoint->key, "\r\n"))
        return error_set(err, "%s has a line break in it", endpoint->key_variable);
    bool needs_key = endpoint->provider == PROVIDER_OPENAI || endpoint->provider == PROVIDER_ANTHROPIC;
    return endpoint->key || !needs_key || error_set(err, "%s is not set", endpoint->key_variable);
}
