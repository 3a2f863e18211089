/* sequences.h: a batch of sequences of symbols, all of one length. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

typedef uint32_t Symbol;

typedef struct {
    size_t count, length;
    Symbol *symbols;       /* [count][length] */
    const void **subjects; /* what each is about; or NULL */
} Sequences;

Sequences sequences_new(Arena *arena, size_t count, size_t length);
/* A view. */
Sequences sequences_part(Sequences all, size_t first, size_t count);
Symbol *sequence_at(Sequences all, size_t index);
