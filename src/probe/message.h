/* message.h: the fields of the protocol's messages, to and from the engine's types. What is read is copied into the
 * arena, so a message may be released at once. */
#pragma once

#include "parts/candidate.h"
#include "parts/evidence.h"
#include "source/project.h"

#include <jansson.h>

typedef struct {
    Str settings;
    long pid;
    const char *language, *interpreter;
    Evidence evidence; /* it always has an exception */
    SourceTexts patched;
    const char *obstacle; /* why nothing can be judged, or NULL */
    bool blocks_server;   /* no request is served while it is paused */
} Crash;

bool message_read_crash(Arena *arena, json_t *message, Crash *out, Error *err);
bool message_read_verdicts(Arena *arena, const json_t *message, Verdict *out, size_t count, Error *err);

/* An object from file names to byte strings. */
bool message_read_texts(Arena *arena, json_t *texts, SourceTexts *out, Error *err);

/* A string field of an object, or `otherwise`. */
const char *message_text(Arena *arena, const json_t *object, const char *key, const char *otherwise);
/* Whether two objects both have a field, with one value. */
bool messages_agree_on(const json_t *a, const json_t *b, const char *key);
/* The run's settings, in which no model's key is masked, as it is in every other text. */
Str message_settings(Arena *arena, const json_t *message);

/* The optional "exception" and "frames" of a message. */
bool message_read_failure(Arena *arena, const json_t *message, Evidence *out, Error *err);
/* Its file is NULL if the object is missing, or names none. */
Frame message_frame(Arena *arena, const json_t *object);
ValueKind message_kind(const json_t *name);

/* Bytes cross as strings with a character for each. The result of the second is a new reference. */
Str message_bytes(Arena *arena, const json_t *string);
json_t *message_from_bytes(Str bytes);

/* A new reference. */
json_t *message_from_patch(const Patch *patch);
