#include "nn/adam.h"

#include "nn/vector.h"

#include <math.h>

static const float LONGEST_GRADIENT = 5;
static const float KEPT_OF_THE_MEAN = 0.9F;
static const float KEPT_OF_THE_SQUARE = 0.999F;
static const float LEAST_DEVIATION = 1e-8F;

Adam adam_for(Arena *arena, const Weights *weights, float rate) {
    return (Adam){rate, ARENA_NEW(arena, float, weights->count), ARENA_NEW(arena, float, weights->count), 0};
}

VECTORISED static void descend(const Adam *adam, const Weights *weights, const float *gradient, float scale,
                               float rate) {
    float *means = adam->means;
    float *squares = adam->squares;
    float *values = weights->values;
    size_t count = weights->count;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        float slope = gradient[i] * scale;
        means[i] = KEPT_OF_THE_MEAN * means[i] + (1 - KEPT_OF_THE_MEAN) * slope;
        squares[i] = KEPT_OF_THE_SQUARE * squares[i] + (1 - KEPT_OF_THE_SQUARE) * slope * slope;
        values[i] -= rate * means[i] / (sqrtf(squares[i]) + LEAST_DEVIATION);
    }
}

bool adam_step(Adam *adam, const Weights *weights, const float *gradient) {
    float length = sqrtf(vector_dot(gradient, gradient, weights->count));
    if (!isfinite(length))
        return false;
    adam->steps++;
    float steps = (float)adam->steps;
    float unbiased = sqrtf(1 - powf(KEPT_OF_THE_SQUARE, steps)) / (1 - powf(KEPT_OF_THE_MEAN, steps));
    descend(adam, weights, gradient, LONGEST_GRADIENT / MAX(length, LONGEST_GRADIENT), adam->rate * unbiased);
    return true;
}
