/* lessons.h: batches of slips, as scripts with their subjects. */
#pragma once

#include "learn/material.h"
#include "learn/script.h"

enum { BATCH_SIZE = 64, BATCHES_IN_A_DEAL = 8 };

/* Each batch has scripts of about one length, so that little is padding. */
typedef struct {
    Sequences batches[BATCHES_IN_A_DEAL];
    size_t symbols[BATCHES_IN_A_DEAL]; /* that are not padding */
} Deal;

/* From all the material but the lines that are held out, or from those alone. False if it has no room for mistakes. */
bool lessons_deal(Arena *arena, const Material *material, bool is_held_out, Random *random, Deal *out);
/* With room for scripts that are a little longer. */
Sequences lessons_widen(Arena *arena, Sequences batch);
