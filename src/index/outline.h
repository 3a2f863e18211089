/* outline.h: a source's classes, functions and globals, and what each byte of it is. */
#pragma once

#include "index/entry.h"

typedef struct {
    LIST(Element) elements; /* without their terms */
    Buf names;
    uint32_t *owners; /* for each line, from 1: the element that has it */
    uint8_t *fields;  /* for each byte: a Field */
} Outline;

Outline outline_of(Arena *arena, const Language *language, const SourceFile *source);
