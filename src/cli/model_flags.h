/* model_flags.h: the flags about a language model, for the table in flags.c. */
#pragma once

#include "cli/flags.h"
#include "model/model.h"

FlagSetter set_model, set_prompts, set_model_values, set_model_calls, set_model_tokens, set_model_reply_tokens,
    set_model_timeout, set_model_temperature, set_model_dry_run, set_no_tree, set_no_feedback, set_agent_turns;

/* Completes and checks them, once all are read. `warning` is NULL, or says why the model cannot be asked. */
bool model_flags_finish(Arena *arena, Options *options, const char **warning, Error *err);

/* For --model-dry-run. */
void model_print_prompt(const Model *model, const char *purpose, const char *prompt);
