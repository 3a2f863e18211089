/* beam.h: the likeliest sequences that a writer has for one subject. */
#pragma once

#include "nn/lstm.h"

typedef struct {
    SequenceDraft draft;
    double chance;
} Completion;
typedef LIST(Completion) Completions;

typedef struct {
    double least_chance;
    size_t widest; /* drafts that are kept at a time */
    size_t longest;
} BeamLimits;

/* Likeliest first. The writer must have a conditioning, which says when a sequence is complete. */
Completions beam_search(Arena *arena, const Lstm *writer, const void *subject, BeamLimits limits);
