/* brief.h: a failure and its code, as a model is told of them, with the secrets hidden. */
#pragma once

#include "model/excerpts.h"
#include "model/prose.h"
#include "model/redact.h"
#include "model/settings.h"

/* A line of the source that was shown otherwise than it is. Neither has blanks at its ends. */
typedef struct {
    Str shown, real;
} Disguise;

typedef struct {
    Excerpts excerpts;
    LIST(Disguise) disguises;
    Redactor redactor;
    const char *code, *numbered_code, *failure;
} Brief;

Brief brief_write(Arena *arena, const Task *task, const Suspects *suspects, Width width, Disclosure values,
                  size_t most_bytes);

/* failure.c */
const char *failure_describe(Redactor *redactor, const Task *task, Disclosure values);
