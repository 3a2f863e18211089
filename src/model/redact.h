/* redact.h: hiding what looks like a secret, by its name or by its form. One that is found once is hidden everywhere.
 */
#pragma once

#include "parts/evidence.h"

#define REDACTED "[redacted]"

typedef struct {
    Arena *arena;
    Strings secrets;
} Redactor;

/* It knows the secrets of this process's environment, and of the evidence's variables. */
Redactor redactor_for(Arena *arena, const Evidence *evidence);

/* In code, only a literal can be a secret. */
const char *redact_code(Redactor *redactor, Str line);
const char *redact_data(Redactor *redactor, const char *text);
/* `name` is the variable or the expression that has the value. */
const char *redact_value(Redactor *redactor, const char *name, const Value *value);
