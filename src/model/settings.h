/* settings.h: which model to ask, and within what limits. */
#pragma once

#include "base/error.h"

/* How much of the program's data a model is shown. */
typedef enum { VALUES_NONE, VALUES_SHAPES, VALUES_ALL, VALUES_COUNT } Disclosure;
extern const char *const disclosure_names[VALUES_COUNT];

enum { MODEL_USUAL_BUDGET_MS = 5 * 60 * 1000 };

typedef struct {
    const char *spec;        /* NULL for no model */
    const char *address;     /* what the vendor's variable for its URL said at the start; or NULL */
    const char *folder;      /* where a command is run */
    const char *prompts;     /* a folder of the user's own, or NULL */
    const char *temperature; /* a number, or NULL to leave it to the server */
    Disclosure values;
    bool skips_tree, skips_feedback, is_dry_run;
    long most_calls, most_tokens; /* in one search */
    long agent_turns;
    long samples;       /* of a patch for a bug report, at each width of context */
    long reply_tokens;  /* 0 for the provider's usual */
    int64_t timeout_ms; /* for one request */
} ModelSettings;

ModelSettings model_settings_default(void);

/* As pairs of a key and its value. */
Strings model_settings_list(Arena *arena, const ModelSettings *settings);
/* Ignores a key that is not one of those. */
void model_settings_take(ModelSettings *settings, Str key, const char *value);
