/* precautions.h: the tests that would have kept a failing test from crashing. */
#pragma once

#include "propose/mutations/spot.h"

typedef struct {
    const Node *node; /* what may have thrown */
    Term danger, safety;
} Precaution;
typedef LIST(Precaution) Precautions;

/* None unless the crash is in the spot's unit, or later in its function. Each test's weight is as in terms.h. */
Precautions precautions_at(const Spot *spot);
