/* keys.h: the variables that hold keys to models, which no report, record or candidate may see. */
#pragma once

#include "base/str.h"

#define KEY_OF_OPENAI "OPENAI_API_KEY"
#define KEY_OF_ANTHROPIC "ANTHROPIC_API_KEY"
#define TOKEN_OF_ANTHROPIC "ANTHROPIC_AUTH_TOKEN"
#define KEY_OF_OLLAMA "OLLAMA_API_KEY"
#define KEY_OF_A_SERVER "DARN_MODEL_KEY"

/* Ends with NULL. */
extern const char *const key_variables[];

/* Puts a stand-in for each key into this process's environment, so that its children have none. Call it before any
 * thread is started. */
void keys_withhold(void);
/* What the variable held at the start; NULL if nothing. */
const char *key_named(const char *variable);
/* This process's environment with the keys back in it. It ends with NULL. */
const char *const *keys_environment(Arena *arena);

/* The text with a stand-in for each key. It is `text` itself if it has none. */
const char *keys_masked(Arena *arena, const char *text);
