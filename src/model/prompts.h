/* prompts.h: the texts in prompts/, or the user's in their place. Each has holes such as {{code}}. */
#pragma once

#include "base/error.h"

typedef NamedTexts Prompts;
typedef NamedTexts Fillings;

/* `folder` may be NULL. False if it has a text that is no prompt, or one with a hole that darn would not fill. */
bool prompts_load(Arena *arena, const char *folder, Prompts *out, Error *err);
/* A hole may also name another prompt. What goes into a hole is never looked at again. */
const char *prompts_fill(Arena *arena, const Prompts *prompts, const char *name, const Fillings *fillings);
