#include "nn/vector.h"

#include <stdint.h>

/* The C library's would be a call for each element. This is 2^n e^r, with r small enough for Taylor's series. */
static inline __attribute__((always_inline)) float exponential(float x) {
    const float limit = 80;
    const float log2_of_e = 1.44269504F;
    const float ln_of_2 = 0.69314718F;
    const int32_t exponent_bias = 127;
    const int mantissa_bits = 23;
    x = x > limit ? limit : x;
    x = x < -limit ? -limit : x;
    float number = x >= -limit ? x : 0; /* NaN cannot be made an integer, and goes on in r */
    int32_t biased = (int32_t)(number * log2_of_e + (float)exponent_bias + 0.5F);
    float r = x - (float)(biased - exponent_bias) * ln_of_2;
    float series =
        1 + r * (1 + r * (1.0F / 2 + r * (1.0F / 6 + r * (1.0F / 24 + r * (1.0F / 120 + r * (1.0F / 720))))));
    union {
        int32_t bits;
        float value;
    } power = {.bits = biased << mantissa_bits};
    return power.value * series;
}

VECTORISED void vector_add(float *into, const float *from, float scale, size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        into[i] += scale * from[i];
}

VECTORISED void vector_scale(float *values, float scale, size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        values[i] *= scale;
}

VECTORISED float vector_dot(const float *a, const float *b, size_t count) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

VECTORISED void vector_sigmoid(float *values, size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        values[i] = 1 / (1 + exponential(-values[i]));
}

VECTORISED void vector_tanh(float *values, size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        values[i] = 1 - 2 / (1 + exponential(2 * values[i]));
}

VECTORISED float vector_odds(float *logits, size_t count) {
    float highest = logits[0];
#pragma omp simd reduction(max : highest)
    for (size_t i = 0; i < count; i++)
        highest = logits[i] > highest ? logits[i] : highest;
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++) {
        logits[i] = exponential(logits[i] - highest);
        sum += logits[i];
    }
    return sum;
}

/* Whole blocks are passed over by their sums, which can be vectorised as a running sum cannot. */
VECTORISED size_t vector_pick(const float *odds, size_t count, float target) {
    enum { BLOCK = 64 };
    size_t at = 0;
    for (; at + BLOCK < count; at += BLOCK) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t i = 0; i < BLOCK; i++)
            sum += odds[at + i];
        if (target < sum)
            break;
        target -= sum;
    }
    for (; at + 1 < count && target >= odds[at]; at++)
        target -= odds[at];
    return at;
}
