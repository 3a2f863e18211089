/* transcript.h: all that passed between darn and a model in one search. */
#pragma once

#include "base/str.h"

/* One request. The reply and the trouble are untrusted. */
typedef struct {
    const char *purpose, *prompt;
    const char *reply;   /* NULL if there was none */
    const char *trouble; /* NULL if all went well */
    long input_tokens, output_tokens;
    bool is_estimate; /* the server did not count them */
    int64_t ms;
} Exchange;

typedef struct {
    const char *model; /* as the user named it */
    LIST(Exchange) exchanges;
} Transcript;

typedef struct {
    long input_tokens, output_tokens;
    bool is_estimate;
} TokenCount;

TokenCount transcript_tokens(const Transcript *transcript);
