/* endpoint.h: what a --model names. */
#pragma once

#include "model/settings.h"

typedef enum { PROVIDER_OPENAI, PROVIDER_ANTHROPIC, PROVIDER_OLLAMA, PROVIDER_SERVER, PROVIDER_COMMAND } Provider;

typedef struct {
    Provider provider;
    const char *name;               /* of the model, or the shell command; NULL where a server is left to choose */
    const char *url;                /* that requests go to */
    const char *key_variable, *key; /* the second is NULL if there is none */
    long reply_tokens;
} Endpoint;

/* Sets the address from the variable in which the vendor's own clients look for one. */
void endpoint_find_address(ModelSettings *settings);
bool endpoint_read(Arena *arena, const ModelSettings *settings, Endpoint *out, Error *err);
/* False if it needs a key that it lacks. */
bool endpoint_check_key(const Endpoint *endpoint, Error *err);
