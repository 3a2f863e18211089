/* readiness.h: whether what a language needs is installed. */
#pragma once

#include "parts/language.h"

typedef struct {
    bool is_ready;
    const char *version; /* NULL if its tool is missing, or does not say */
    const char *detail;  /* what was found, or what to install */
} Readiness;

Readiness readiness_of(Arena *arena, const Language *language);
