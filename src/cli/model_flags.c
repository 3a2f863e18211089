#include "cli/model_flags.h"

#include "base/path.h"
#include "cli/values.h"
#include "report/page.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CALLS = 10000, MOST_TOKENS = 1000000000, LEAST_REPLY_TOKENS = 16, HIGHEST_TEMPERATURE = 2 };

bool set_model(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena, (void)err;
    options->settings.model.spec = strcmp(value, "none") == 0 ? NULL : value;
    return true;
}

bool set_prompts(Arena *arena, Options *options, const char *value, Error *err) {
    return read_folder(arena, value, &options->settings.model.prompts, err);
}

bool set_model_values(Arena *arena, Options *options, const char *value, Error *err) {
    int values = 0;
    if (!read_choice(arena, disclosure_names, VALUES_COUNT, value, &values, err))
        return false;
    options->settings.model.values = (Disclosure)values;
    return true;
}

bool set_model_calls(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_number(value, 1, MOST_CALLS, &options->settings.model.most_calls, err);
}

bool set_agent_turns(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_number(value, 1, MOST_CALLS, &options->settings.model.agent_turns, err);
}

bool set_model_tokens(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_number(value, 1, MOST_TOKENS, &options->settings.model.most_tokens, err);
}

bool set_model_reply_tokens(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_number(value, LEAST_REPLY_TOKENS, MOST_TOKENS, &options->settings.model.reply_tokens, err);
}

bool set_model_timeout(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_time(value, &options->settings.model.timeout_ms, err);
}

bool set_model_temperature(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    char *end = NULL;
    double temperature = strtod(value, &end);
    options->settings.model.temperature = value;
    if (!isdigit((unsigned char)value[0]) || *end || temperature > HIGHEST_TEMPERATURE)
        return error_set(err, "'%s' is not a number from 0 to %d", value, HIGHEST_TEMPERATURE);
    return true;
}

bool set_model_dry_run(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_switch(value, &options->settings.model.is_dry_run, err);
}

bool set_no_tree(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_switch(value, &options->settings.model.skips_tree, err);
}

bool set_no_feedback(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_switch(value, &options->settings.model.skips_feedback, err);
}

bool model_flags_finish(Arena *arena, Options *options, const char **warning, Error *err) {
    ModelSettings *model = &options->settings.model;
    *warning = NULL;
    if (!model->spec && options->needs_model) {
        error_record(err, 0, "%s needs a model", options->needs_model);
        return error_hint(err, "name one with --model or DARN_MODEL");
    }
    if (!model->spec)
        return true;
    endpoint_find_address(model);
    model->folder = options->here;
    return model_check(arena, model, warning, err);
}

void model_print_prompt(const Model *model, const char *purpose, const char *prompt) {
    Buf page = {.arena = model->arena};
    page_line(&page, "darn: this would be sent to %s (%s):", model->transcript.model, purpose);
    page_block(&page, "    ", str_from(prompt));
    page_print(&page, stderr);
}
