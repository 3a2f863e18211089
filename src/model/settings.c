#include "model/settings.h"

#include <stdlib.h>

/* A whole search makes 38 calls at most, and the rest are for retries. */
enum { USUAL_MOST_CALLS = 48, USUAL_MOST_TOKENS = 400000, USUAL_TIMEOUT_MS = 3 * 60 * 1000 };
enum { USUAL_AGENT_TURNS = 30, USUAL_SAMPLES = 4 };

const char *const disclosure_names[VALUES_COUNT] = {"none", "shapes", "all"};

ModelSettings model_settings_default(void) {
    return (ModelSettings){.values = VALUES_ALL,
                           .most_calls = USUAL_MOST_CALLS,
                           .most_tokens = USUAL_MOST_TOKENS,
                           .agent_turns = USUAL_AGENT_TURNS,
                           .samples = USUAL_SAMPLES,
                           .timeout_ms = USUAL_TIMEOUT_MS};
}

Strings model_settings_list(Arena *arena, const ModelSettings *settings) {
    const char *const rows[][2] = {
        {"model", settings->spec},
        {"model_address", settings->address},
        {"model_folder", settings->folder},
        {"model_prompts", settings->prompts},
        {"model_temperature", settings->temperature},
        {"model_values", disclosure_names[settings->values]},
        {"model_skips_tree", settings->skips_tree ? "1" : NULL},
        {"model_skips_feedback", settings->skips_feedback ? "1" : NULL},
        {"model_dry_run", settings->is_dry_run ? "1" : NULL},
        {"model_calls", str_format(arena, "%ld", settings->most_calls)},
        {"model_tokens", str_format(arena, "%ld", settings->most_tokens)},
        {"model_agent_turns", str_format(arena, "%ld", settings->agent_turns)},
        {"model_reply_tokens", str_format(arena, "%ld", settings->reply_tokens)},
        {"model_timeout_ms", str_format(arena, "%ld", (long)settings->timeout_ms)},
    };
    Strings pairs = {0};
    for (size_t i = 0; settings->spec && i < COUNT(rows); i++) {
        if (rows[i][1]) {
            LIST_PUSH(arena, &pairs, rows[i][0]);
            LIST_PUSH(arena, &pairs, rows[i][1]);
        }
    }
    return pairs;
}

static void take_limit(ModelSettings *settings, Str key, long number) {
    if (str_is(key, "model_calls"))
        settings->most_calls = number;
    else if (str_is(key, "model_tokens"))
        settings->most_tokens = number;
    else if (str_is(key, "model_agent_turns"))
        settings->agent_turns = number;
    else if (str_is(key, "model_reply_tokens"))
        settings->reply_tokens = number;
    else if (str_is(key, "model_timeout_ms"))
        settings->timeout_ms = number;
}

void model_settings_take(ModelSettings *settings, Str key, const char *value) {
    if (str_is(key, "model"))
        settings->spec = value;
    else if (str_is(key, "model_address"))
        settings->address = value;
    else if (str_is(key, "model_folder"))
        settings->folder = value;
    else if (str_is(key, "model_prompts"))
        settings->prompts = value;
    else if (str_is(key, "model_temperature"))
        settings->temperature = value;
    else if (str_is(key, "model_values"))
        settings->values = (Disclosure)MAX(name_index(disclosure_names, VALUES_COUNT, value), VALUES_NONE);
    else if (str_is(key, "model_skips_tree"))
        settings->skips_tree = true;
    else if (str_is(key, "model_skips_feedback"))
        settings->skips_feedback = true;
    else if (str_is(key, "model_dry_run"))
        settings->is_dry_run = true;
    else
        take_limit(settings, key, strtol(value, NULL, 10));
}
