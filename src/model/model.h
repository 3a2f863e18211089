/* model.h: a language model for the length of one search: its limits, its retries and its transcript. */
#pragma once

#include "model/endpoint.h"
#include "model/prompts.h"
#include "parts/parts.h"
#include "parts/transcript.h"

/* Told of each question before it is sent; `tell` may be NULL. */
typedef struct {
    void *self;
    void (*tell)(void *self, const Model *model, const char *purpose, const char *prompt);
} ModelWatch;

struct Model {
    Arena *arena;
    const ModelSettings *settings;
    Strings *notes; /* every trouble is told here, once */
    ModelWatch watch;
    Endpoint endpoint;
    Prompts prompts;
    Transcript transcript;

    const char *trace; /* of a suspect call, for every prompt from now on; or NULL */
    int64_t deadline;
    bool is_spent;       /* it will be asked nothing more */
    size_t brief_bytes;  /* how much of the code and the failure a prompt may hold; an overflow lowers it */
    long context_tokens; /* the most that a request has needed */
    size_t useless_in_a_row;
};

/* Whether the settings name a model that could be asked. A key that is missing is no error, but fills `warning`. */
bool model_check(Arena *arena, const ModelSettings *settings, const char **warning, Error *err);
/* NULL if the settings name none, or if it cannot be used, and then with a note. */
Model *model_open(Arena *arena, const ModelSettings *settings, Strings *notes, ModelWatch watch);
/* It keeps back the end of a search's time, in which the last patches are judged. */
void model_set_deadline(Model *model, int64_t search_deadline);
/* Empty for NULL. */
Transcript model_transcript(const Model *model);
void model_note(const Model *model, const char *text);

typedef struct {
    Strings texts;
    bool has_overflowed;
} Replies;

/* Up to `samples` replies, asked for side by side. Whatever goes wrong leaves fewer, and a note. */
Replies model_ask(Model *model, const char *purpose, const char *prompt, size_t samples);
