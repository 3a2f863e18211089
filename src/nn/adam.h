/* adam.h: steps down a gradient, by Adam. */
#pragma once

#include "nn/weights.h"

typedef struct {
    float rate;
    float *means, *squares;
    size_t steps;
} Adam;

Adam adam_for(Arena *arena, const Weights *weights, float rate);
/* A long gradient is shortened first. False, with nothing changed, if it is not finite. */
bool adam_step(Adam *adam, const Weights *weights, const float *gradient);
