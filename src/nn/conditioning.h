/* conditioning.h: how a sequence's subject bears on what is written for it. The networks know nothing else of one. */
#pragma once

#include "nn/sequences.h"

#include <stdbool.h>

/* The beginning of a sequence. */
typedef struct {
    const void *subject;
    const Symbol *symbols;
    size_t count;
} SequenceDraft;

typedef struct {
    size_t cues;        /* at each step, the writer reads the sum of this many embeddings */
    size_t cue_symbols; /* that there are */
    size_t lead;        /* steps in which it only reads */
    void (*introduce)(const void *subject, size_t step, Symbol *cues);
    /* The cues for the next symbol. False, with none, if the draft is complete: the rest is padding. */
    bool (*cue)(SequenceDraft draft, Symbol *cues);
    /* Whether a symbol could make sense next. */
    bool (*allows)(SequenceDraft draft, Symbol symbol);
    /* A whole sequence as the critic sees it, in `lead` more symbols. */
    void (*show)(SequenceDraft draft, Symbol *shown);
} Conditioning;

static inline SequenceDraft draft_of(Sequences batch, size_t index, size_t count) {
    return (SequenceDraft){batch.subjects ? batch.subjects[index] : NULL, sequence_at(batch, index), count};
}
